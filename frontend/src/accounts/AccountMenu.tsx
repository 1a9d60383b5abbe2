import { Menu } from "@mantine/core";
import { IconList, IconLogout, IconUserCircle } from "@tabler/icons-react";
import { Link } from "wouter";
import { IconButton } from "@/ui/IconButton";
import { useMe, useSignOut } from "./queries";

export function AccountMenu() {
  const { data: me } = useMe();
  const signOut = useSignOut();
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <IconButton label="Account" icon={IconUserCircle} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Signed in as {me?.name}</Menu.Label>
        <Menu.Item component={Link} href="/" leftSection={<IconList size={16} />}>
          All incidents
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => signOut.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
