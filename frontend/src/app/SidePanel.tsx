import { Stack, Tabs } from "@mantine/core";
import { useEffect } from "react";
import { stopTool } from "@/map/tools/store";
import { Boundary } from "@/ui/Boundary";
import classes from "./dashboard.module.css";
import { TABS } from "./features";
import { NextStep } from "./NextStep";
import { PanelHeader } from "./PanelHeader";
import { TAB_NAMES, type TabName, useTab } from "./tab";
import { Warnings } from "./Warnings";

export function SidePanel() {
  const [tab, setTab] = useTab();
  // A tool belongs to the section that started it.
  useEffect(() => stopTool, [tab]);

  return (
    <div className={classes.panel}>
      <PanelHeader />
      <Tabs className={classes.tabs} value={tab} onChange={(name) => setTab(name as TabName)}>
        <Tabs.List aria-label="Steps of the search">
          {TAB_NAMES.map((name) => {
            const { label, icon: Glyph } = TABS[name];
            return (
              <Tabs.Tab key={name} value={name} className={classes.tab}>
                <Stack gap={4} align="center">
                  <Glyph size={20} stroke={1.7} aria-hidden />
                  {label}
                </Stack>
              </Tabs.Tab>
            );
          })}
        </Tabs.List>
        <Warnings />
        {TAB_NAMES.map((name) => (
          <Tabs.Panel key={name} value={name} className={classes.content} tabIndex={0}>
            {name === tab &&
              TABS[name].sections.map((Section, index) => (
                <Boundary key={index}>
                  <Section />
                </Boundary>
              ))}
          </Tabs.Panel>
        ))}
      </Tabs>
      <NextStep />
    </div>
  );
}
