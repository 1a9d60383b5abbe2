import {
  type Icon,
  IconBroadcast,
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
import { SimulationSection } from "@/exercise/SimulationSection";
import { TruthLayer } from "@/exercise/TruthLayer";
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
import { FaultsLayer } from "@/sectors/FaultsLayer";
import { SectorsLayer } from "@/sectors/SectorsLayer";
import { SectorsSection } from "@/sectors/SectorsSection";
import { StationsSection } from "@/stations/StationsSection";
import type { TabName } from "./tab";

/** The side panel: each tab shows its sections from the top down. A section that does not apply renders nothing. */
export const TABS: Record<TabName, { label: string; icon: Icon; sections: ComponentType[] }> = {
  incident: {
    label: "Incident",
    icon: IconMapPin,
    sections: [LastKnownPointSection, PredictionSection, MapDataSection, PersonSection, MembersSection, DetailsSection],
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
  live: {
    label: "Live",
    icon: IconBroadcast,
    sections: [SimulationSection, PhoneSection, DronesSection, StationsSection, RecordedLogSection, LocatorSection],
  },
  log: {
    label: "Log",
    icon: IconListDetails,
    sections: [OddsSection, EntriesSection],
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
  LastKnownPointLayer,
  PhoneLayer,
  DronesLayer,
  TruthLayer,
];
