// The questions that agents have for the person, as the hub last reported them.
import type { PendingRequest } from '../../../../protocol';

let requests: PendingRequest[] = [];

export const pendingRequests = () => requests;

/** Only the requests of agents that are still connected get a badge and a notification. */
export const awaitedRequests = () => requests.filter((request) => !request.agentHasLeft);

export function setPendingRequests(next: PendingRequest[]): void {
  requests = next;
}
