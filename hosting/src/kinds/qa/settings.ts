import type { CampaignDetail, QaSettings } from "../../api/types";

export type Settings = Required<QaSettings>;

export const getSettings = (campaign: CampaignDetail) => campaign.settings as Settings;
