import type { Feature, Geometry } from "geojson";
import { useEffect, useMemo } from "react";
import { create } from "zustand";
import { feature } from "@/map/geometry";

export const useSketchStore = create<{ features: Feature[] }>(() => ({ features: [] }));

/**
 * Shows on the map what a form is about to save, for as long as the form is open. Memoise the features. Those with
 * the property `leftOut` are drawn in grey dashes, and those with `name` are labelled.
 */
export function useSketch(features: Feature[]) {
  useEffect(() => {
    useSketchStore.setState({ features });
    return () => useSketchStore.setState({ features: [] });
  }, [features]);
}

export const useSketchOf = (shape?: Geometry | null) =>
  useSketch(useMemo(() => (shape ? [feature(shape)] : []), [shape]));
