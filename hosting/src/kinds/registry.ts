import type { ComponentChildren } from "preact";
import type { InspectorProps, Stages } from "./types";

interface KindModules {
  loadStages(): Promise<{ stages: Stages }>;
  loadInspector(): Promise<{ Inspector(props: InspectorProps): ComponentChildren }>;
}

/** A kind's stages are loaded only by its annotators, and its inspector only by admins. */
export const KINDS: Record<string, KindModules> = {
  judge: { loadStages: () => import("./judge"), loadInspector: () => import("./judge/Inspector") },
  qa: { loadStages: () => import("./qa"), loadInspector: () => import("./qa/Inspector") },
  bws: { loadStages: () => import("./bws"), loadInspector: () => import("./bws/Inspector") },
  natural: { loadStages: () => import("./natural"), loadInspector: () => import("./natural/Inspector") },
  spans: { loadStages: () => import("./spans"), loadInspector: () => import("./spans/Inspector") },
};
