import { kept } from "./dom.ts";

interface Timed {
  url: string;
  type: string;
  status: number;
  mime: string;
  size: number;
  /** Epoch milliseconds. */
  at: number;
  took: number;
}

/** The document's own record of the requests that have ended since it was last asked. */
export function timedRequests(): { url: string; timeOrigin: number; requests: Timed[] } {
  const mark = kept<{ at: number }>("requests-read");
  const since = mark.at ?? -1;
  mark.at = performance.now();
  performance.setResourceTimingBufferSize(5000);
  const entries = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")] as PerformanceResourceTiming[];
  return {
    url: location.href,
    timeOrigin: performance.timeOrigin,
    requests: entries
      .filter((entry) => entry.responseEnd > since)
      .map((entry) => ({
        url: entry.name,
        type: entry.initiatorType,
        status: entry.responseStatus,
        mime: (entry as { contentType?: string }).contentType ?? "",
        size: entry.encodedBodySize,
        at: performance.timeOrigin + entry.startTime,
        took: entry.responseEnd - entry.startTime,
      })),
  };
}
