import type { Stage, Stages } from "../types";
import { MarkView } from "./MarkView";
import { getSettings, type MarkContent } from "./markup";
import { ResponsePreview, TaskPreview } from "./Preview";

const stage = { View: MarkView, isBlank: ({ touched }: MarkContent) => !touched } as unknown as Stage;

export const stages: Stages = {
  mark: { ...stage, TaskPreview, ResponsePreview },
  review: { ...stage, isDisabled: (campaign) => getSettings(campaign).annotators === 1 },
};
