/** The best and worst picks of a tuple, and their labels. */
import type { BwsResponse, BwsSettings, CampaignDetail } from "../../api/types";
import { t } from "../../i18n/language";

export type Picks = Partial<BwsResponse>;
export type PickRole = keyof Picks;

export const PICK_ROLES: PickRole[] = ["best", "worst"];

export const getSettings = (campaign: CampaignDetail) => campaign.settings as Required<BwsSettings>;

export function getPickLabels(campaign: CampaignDetail): Record<PickRole, string> {
  const { most, least } = getSettings(campaign);
  return { best: most || t().bws.most, worst: least || t().bws.least };
}

/** Sets `role` to the text `id`, or clears it if it has that value. One text never has both roles. */
export function togglePick(picks: Picks, role: PickRole, id: number): Picks {
  const otherPicks = Object.entries(picks).filter(([, otherId]) => otherId !== id);
  return { ...Object.fromEntries(otherPicks), ...(picks[role] !== id && { [role]: id }) };
}
