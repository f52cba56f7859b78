/** Loads a task's article, and then prefetches that of the next leased task. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type ErrorInfo, toErrorInfo } from "../../api/errors";
import type { CampaignDetail, Task } from "../../api/types";
import { getSessionUser } from "../../auth/session";
import { ErrorPage } from "../../components/ErrorPage";
import { LoadingIndicator } from "../../components/Loader";
import { TaskStore } from "../../tasks/TaskStore";
import { type Article, fetchArticle } from "./article";

const CACHE_SIZE = 4;
const articleCache = new Map<unknown, Article>();

async function getArticle(campaign: CampaignDetail, task: Task): Promise<Article> {
  const path = { campaign: campaign.id, id: task.id };
  const article =
    articleCache.get(task.attachment) ??
    (await fetchArticle("GET /api/campaigns/{campaign}/tasks/{id}/attachment", path));
  articleCache.set(task.attachment, article);
  for (const id of [...articleCache.keys()].slice(0, -CACHE_SIZE)) articleCache.delete(id);
  return article;
}

interface Props {
  campaign: CampaignDetail;
  task: Task;
  actions: ComponentChildren;
  children(article: Article): ComponentChildren;
}

export function ArticleLoader({ campaign, task, actions, children }: Props) {
  const [article, setArticle] = useState(articleCache.get(task.attachment));
  const [error, setError] = useState<ErrorInfo>();
  const loadArticle = () =>
    getArticle(campaign, task).then(setArticle, (error) => setError(toErrorInfo(error)));
  useEffect(() => void loadArticle(), [task.attachment]);

  const user = getSessionUser();
  const leasedTasks = user && new TaskStore(user, campaign.id).lastReply?.tasks;
  const nextTask = article && leasedTasks?.findLast((other) => other.attachment && other.id !== task.id);
  // A failed prefetch is repeated when `nextTask` is displayed.
  useEffect(() => void (nextTask && getArticle(campaign, nextTask).catch(toErrorInfo)), [nextTask?.id]);

  if (article) return children(article);
  if (!error) return <LoadingIndicator />;
  return (
    <>
      <ErrorPage error={error} onRetry={loadArticle} />
      <div class="flex justify-center">{actions}</div>
    </>
  );
}
