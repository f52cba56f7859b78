import type { BwsView, Task } from "../../api/types";
import type { Stages } from "../types";
import { CompareView } from "./CompareView";
import { ResponsePreview, TaskPreview } from "./Preview";
import type { Picks } from "./picks";

export const stages: Stages = {
  compare: {
    View: CompareView,
    TaskPreview,
    ResponsePreview,
    isBlank: (picks: Picks) => Object.keys(picks).length === 0,
    getExcerpt: ({ texts }: Task & BwsView) => texts.map(({ text }) => text).join(" · "),
    isQuick: true,
  },
};
