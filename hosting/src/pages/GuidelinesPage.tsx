import { getCampaignPath } from "../app/router";
import { callApi, type Member } from "../auth/session";
import { Icon } from "../components/Icon";
import { Loader } from "../components/Loader";
import { LocalizedHtml } from "../components/LocalizedHtml";
import { Page } from "../components/Page";
import { t } from "../i18n/language";

export function GuidelinesPage({ user, campaignId }: Member & { campaignId: string }) {
  return (
    <Loader load={() => callApi(user, "GET /api/campaigns/{campaign}", { path: { campaign: campaignId } })}>
      {(campaign) => (
        <Page title={t().guidelines} description={campaign.title}>
          <LocalizedHtml translations={campaign.guidelines} />
          {campaign.state === "open" && (
            <a class="button primary mt-4 px-5 max-sm:w-full" href={getCampaignPath(campaignId)}>
              {t().home.contribute} <Icon name="arrow" />
            </a>
          )}
        </Page>
      )}
    </Loader>
  );
}
