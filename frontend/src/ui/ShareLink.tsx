import { Alert, Button, CopyButton, Group, QRCode, Stack, TextInput } from "@mantine/core";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useConfig } from "@/api/install";

/** Text that is shown once and must be copied. Browsers offer the clipboard only on HTTPS and on loopback. */
export function Secret({ label, value }: { label: string; value: string }) {
  return (
    <Group gap="xs" align="end" wrap="nowrap">
      <TextInput label={label} value={value} readOnly flex={1} onFocus={(event) => event.target.select()} />
      {window.isSecureContext && (
        <CopyButton value={value}>
          {({ copied, copy }) => (
            <Button
              variant="default"
              onClick={copy}
              leftSection={copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
            >
              {copied ? "Copied" : "Copy"}
            </Button>
          )}
        </CopyButton>
      )}
    </Group>
  );
}

/** A link to this server, to copy or to scan with a phone. */
export function ShareLink({ path }: { path: string }) {
  const config = useConfig();
  const link = new URL(path, config?.public_url ?? location.origin);
  const onlyThisComputer = ["localhost", "127.0.0.1", "[::1]"].includes(link.hostname);
  return (
    <Stack gap="sm">
      <QRCode value={link.href} size={220} bg="white" mx="auto" aria-label="The link as a QR code" />
      <Secret label="Link" value={link.href} />
      {onlyThisComputer && (
        <Alert color="yellow" p="xs">
          This link opens on this computer only. For phones to reach it,{" "}
          {config?.loopback_only && (
            <>
              start Spana with <code>spana serve --host 0.0.0.0</code> and{" "}
            </>
          )}
          open the dashboard by this computer's network address.
        </Alert>
      )}
    </Stack>
  );
}
