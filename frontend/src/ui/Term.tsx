import { Popover, Text, UnstyledButton } from "@mantine/core";
import type { ReactNode } from "react";

const GLOSSARY = {
  POA: ["Probability of area", "The chance that the person is in a sector. All sectors and ROW add up to 100%."],
  POD: [
    "Probability of detection",
    "The chance that a search would have found the person, had they been in the sector. Two searches at 50% make 75%.",
  ],
  POS: [
    "Probability of success",
    "POA × POD: the chance that a search finds the person. Cumulative POS is the chance that all the searching so far should have found them.",
  ],
  ROW: [
    "Rest of the world",
    "Everywhere outside the sectors. It rises as searches find nothing. When it is high, widen the search area.",
  ],
  "Upper bound": [
    "The best that could be",
    "No route for these drones can rise above it, and none need reach it. A plan that is close has little left to gain.",
  ],
  Density: [
    "Probability density",
    "POA per km². A large sector can have a high POA and still be slow to search, so start where the density is highest.",
  ],
  "Sweep width": [
    "Effective sweep width",
    "How easily a searcher detects the person: as many are missed inside this width as are found outside it. It is not the spacing of the line.",
  ],
  "POS per hour": [
    "Probable success rate",
    "The chance that an average free team finds the person in its first hour there. It allows for what open tasks should achieve.",
  ],
  "Ideal hours": [
    "Charnes-Cooper allocation",
    "The team-hours that the sector would get if the free teams could be divided at will. The proposal is the best that whole teams can do.",
  ],
  "Teams for 50%": [
    "Teams needed",
    "How many average free teams it takes to search the sector to a POD of 50% in the time chosen.",
  ],
} as const;

/** A term of search planning that explains itself on a click or a tap. */
export function Term({ name, children }: { name: keyof typeof GLOSSARY; children?: ReactNode }) {
  const [title, meaning] = GLOSSARY[name];
  return (
    <Popover position="top" width={280} shadow="md" withArrow>
      <Popover.Target>
        <UnstyledButton
          fz="inherit"
          fw="inherit"
          ta="inherit"
          td="underline dotted"
          style={{ textUnderlineOffset: 3, cursor: "help" }}
        >
          {children ?? name}
        </UnstyledButton>
      </Popover.Target>
      <Popover.Dropdown>
        <Text size="sm" fw={650}>
          {title}
        </Text>
        <Text size="sm">{meaning}</Text>
      </Popover.Dropdown>
    </Popover>
  );
}
