import {
  type Icon,
  IconBroadcast,
  IconClipboardList,
  IconEye,
  IconListDetails,
  IconMapPin,
  IconPolygon,
  IconRoute,
  IconUsersGroup,
} from "@tabler/icons-react";
import type { ComponentType } from "react";
import { TerrainSection } from "@/airspace/TerrainSection";
import { ZonesLayer } from "@/airspace/ZonesLayer";
import { ZonesSection } from "@/airspace/ZonesSection";
import { CluesLayer } from "@/clues/CluesLayer";
import { CluesSection } from "@/clues/CluesSection";
import { SimulationSection } from "@/exercise/SimulationSection";
import { TruthLayer } from "@/exercise/TruthLayer";
import { ClosedSection, ClosingSection } from "@/handover/ClosingSection";
import { ExportsSection } from "@/handover/ExportsSection";
import { FindLayer } from "@/handover/FindLayer";
import { PeriodsSection } from "@/handover/PeriodsSection";
import { DetailsSection } from "@/incident/DetailsSection";
import { LastKnownPointLayer } from "@/incident/LastKnownPointLayer";
import { LastKnownPointSection } from "@/incident/LastKnownPointSection";
import { MembersSection } from "@/incident/MembersSection";
import { PersonSection } from "@/incident/PersonSection";
import { DronesLayer } from "@/live/DronesLayer";
import { DronesSection } from "@/live/DronesSection";
import { LocatorSection } from "@/live/LocatorSection";
import { PhoneLayer } from "@/live/PhoneLayer";
import { PhoneSection } from "@/live/PhoneSection";
import { RecordedLogSection } from "@/live/RecordedLogSection";
import { EntriesSection } from "@/log/EntriesSection";
import { MapDataSection } from "@/mapdata/MapDataSection";
import { PlansSection } from "@/plan/PlansSection";
import { NewPlanSection } from "@/plan/request/NewPlanSection";
import { RoutesLayer } from "@/plan/RoutesLayer";
import { ContoursLayer, HazardsLayer, RingsLayer } from "@/prediction/PredictionLayer";
import { PredictionSection } from "@/prediction/PredictionSection";
import { OddsSection } from "@/probability/OddsSection";
import { ProbabilityLayer } from "@/probability/ProbabilityLayer";
import { RoundsSection } from "@/ratings/RoundsSection";
import { ReplaySection } from "@/replay/ReplaySection";
import { FaultsLayer } from "@/sectors/FaultsLayer";
import { SectorsLayer } from "@/sectors/SectorsLayer";
import { SectorsSection } from "@/sectors/SectorsSection";
import { SketchLayer } from "@/sketch/SketchLayer";
import { StationsSection } from "@/stations/StationsSection";
import { TasksLayer } from "@/tasks/TasksLayer";
import { TasksPanel } from "@/tasks/TasksPanel";
import type { TabName } from "./tab";

/** The side panel: each tab shows its sections from the top down. A section that does not apply renders nothing. */
export const TABS: Record<TabName, { label: string; icon: Icon; sections: ComponentType[] }> = {
  incident: {
    label: "Incident",
    icon: IconMapPin,
    sections: [
      ClosedSection,
      LastKnownPointSection,
      PredictionSection,
      MapDataSection,
      PersonSection,
      MembersSection,
      DetailsSection,
      PeriodsSection,
      ExportsSection,
      ClosingSection,
    ],
  },
  sectors: {
    label: "Sectors",
    icon: IconPolygon,
    sections: [SectorsSection],
  },
  ratings: {
    label: "Ratings",
    icon: IconUsersGroup,
    sections: [RoundsSection],
  },
  plan: {
    label: "Plan",
    icon: IconRoute,
    sections: [NewPlanSection, PlansSection, ZonesSection, TerrainSection],
  },
  tasks: {
    label: "Tasks",
    icon: IconClipboardList,
    sections: [TasksPanel],
  },
  live: {
    label: "Live",
    icon: IconBroadcast,
    sections: [SimulationSection, PhoneSection, DronesSection, StationsSection, RecordedLogSection, LocatorSection],
  },
  clues: {
    label: "Clues",
    icon: IconEye,
    sections: [CluesSection],
  },
  log: {
    label: "Log",
    icon: IconListDetails,
    sections: [ReplaySection, OddsSection, EntriesSection],
  },
};

/** What is drawn over the base map, whichever tab is open. Slots in `map/layers.ts` decide what lies on top. */
export const LAYERS: ComponentType[] = [
  ProbabilityLayer,
  ContoursLayer,
  RingsLayer,
  HazardsLayer,
  SectorsLayer,
  FaultsLayer,
  ZonesLayer,
  RoutesLayer,
  TasksLayer,
  CluesLayer,
  LastKnownPointLayer,
  PhoneLayer,
  DronesLayer,
  TruthLayer,
  FindLayer,
  SketchLayer,
];

/** The layers that can look back. The others are hidden during a replay. */
export const REPLAYED_LAYERS: ComponentType[] = [
  ProbabilityLayer,
  ContoursLayer,
  SectorsLayer,
  CluesLayer,
  LastKnownPointLayer,
];
