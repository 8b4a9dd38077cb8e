// The admin API's answers, as far as the page reads them. shared/admin has the originals.

export interface Site {
  version: string;
  api_url: string;
  console_url: string;
  who: string;
}

export interface Provider {
  issuer: string;
  client_id: string;
  audience: string;
  scope: string;
}

export interface Control {
  who: string;
  since: number;
  state: "waiting" | "active";
  mine: boolean;
}

export interface Scene {
  tabs: { id: string; url: string; title: string }[];
  shown: string;
  control: Control | null;
}

/** x and y are shares of the picture. */
export interface Gesture {
  type: "move" | "down" | "up" | "wheel" | "key" | "front" | "accept" | "dismiss";
  x?: number;
  y?: number;
  button?: number;
  dx?: number;
  dy?: number;
  text?: string;
}

export interface Key {
  name: string;
  workspaces: string;
  secrets: string[] | null;
  max_browsers: number;
  created: number;
  created_by: string;
  expires: number | null;
}

export type Status = "queued" | "running" | "ok" | "failed" | "cancelled" | "interrupted" | "skipped";

export interface Row {
  key: string;
  listed: boolean;
  archived: boolean;
  last_used: number;
  session: string;
  sessions_count: number;
  opened_by: { kind: string; username: string } | null;
  control: Control | null;
  ran: { live_view: boolean } | null;
  session_id: string | null;
  attached: boolean;
  live: boolean;
  grid_listed: boolean;
  url: string | null;
  title: string;
  started: number | null;
  ended: { at: number; by: string } | null;
  grid_timeout: number | null;
  browser: string | null;
  version: string | null;
  asked_version: string | null;
  node: string | null;
  window: string | null;
  insecure: boolean;
  recording: boolean;
  capture: boolean;
  capturing: boolean;
  set_by: Partial<Record<string, string>>;
  sent: { key: string; value: unknown; sources: string[] }[];
  counts: Record<FolderName, number | null>;
  files_count: number;
  flows_count: number;
  site_data_count: number;
  history_count: number;
  bad_config: boolean;
  recent_runs: Status[];
  recent_steps_failed: number[];
}

export type FolderName = "downloads" | "screenshots" | "recordings" | "files";

export interface Entry {
  name: string;
  uri: string;
  size: number;
  created: number;
  content_type: string;
  image: boolean;
  url: string;
  /** The name of a download's kept copy, if it has one. */
  kept_as?: string;
}

export interface Listing {
  files: Entry[];
  next?: string;
  browser?: boolean;
}

export interface Property {
  type?: unknown;
  description?: unknown;
  default?: unknown;
  enum?: unknown;
}

export interface Parameters {
  properties?: Record<string, Property | null> | null;
  required?: unknown[] | null;
}

export interface FlowEntry {
  name: string;
  description: string;
  parameters: Parameters;
  step_count: number;
  shared: boolean;
  sites?: string[];
  paths?: string[];
  tags?: string[];
}

export interface Step {
  tool?: string;
  id?: string;
  note?: string;
  args?: Record<string, unknown> | null;
  if?: unknown;
  onError?: string;
  return?: boolean;
}

export interface Flow extends Omit<FlowEntry, "step_count"> {
  revision: string;
  saved_by?: string;
  yaml: string;
  steps: (Step | null)[];
  uses?: Partial<Record<string, number[]>>;
  warnings?: string[];
}

export interface Config {
  text: string;
  config: { flows: { global: string[] | null } } | null;
  error: string | null;
  kept: boolean;
  revision: string;
}

export interface Problem {
  line?: number;
  column?: number;
  step?: number;
  text: string;
}

export interface Summary {
  run: string;
  flow: string;
  status: Status;
  error?: string;
  steps_run: number;
  steps_total: number;
  steps_failed?: number;
  warnings?: number;
  trigger: string;
  schedule?: string;
  own_browser?: boolean;
  created_at: string;
  started_at?: string;
  ended_at?: string;
}

export interface Heading {
  n: number;
  tool: string;
  note?: string;
  summary: string;
}

export interface Card extends Summary {
  key: string;
  current?: Heading;
}

export interface StepEntry extends Heading {
  ok: boolean;
  skipped?: boolean;
  error?: string;
  hint?: string;
  warning?: string;
  received_by?: string;
  url?: string;
  duration_ms: number;
  file?: Entry;
  page_errors?: string[];
  screenshot?: Entry;
  screenshot_omitted?: string;
  result?: unknown;
}

export interface Report extends Summary {
  steps: StepEntry[];
  current?: Heading;
  files?: Entry[];
  files_omitted?: string[];
  recording?: { uri: string; file?: Entry };
}

export interface Hour {
  at: number;
  runs: number;
  failed: number;
  total_ms: number;
}

export interface Schedule {
  workspace: string;
  name: string;
  revision: string;
  flow: string;
  params?: Record<string, unknown>;
  when: string;
  timezone: string;
  enabled: boolean;
  site_data: boolean;
  webhook?: string;
  browser?: string;
  saved_at: string;
  next: string[];
  last_run: (Summary & { webhook?: { status: string; error?: string } }) | null;
}

export interface Use {
  flow: string;
  steps: number[];
  shared: boolean;
  workspace: string;
}

export interface Secret {
  name: string;
  revision: string;
  keys: string[];
  /** The API keys that name it. */
  keys_listing: string[];
  description: string;
  allowed_urls: string[];
  restricted: boolean;
  source: string;
  refused?: string;
  origins: { source: string; location: string }[];
  unmasked?: string[];
  keys_unresolved?: { key: string; reason: string }[];
  uses: Use[];
}

export interface SiteData {
  site: string;
  cookies: { name: string; value: string; domain: string; path: string; expiry: number | null; http_only: boolean; secure: boolean; shared: boolean }[];
  storage: { origin: string; local_storage: Record<string, string>; session_storage: Record<string, string> }[];
  kept_shared: unknown[];
}

export interface ConsoleEntry {
  seq: number;
  at: number;
  level: string;
  text: string;
  source: { url: string; line: number };
}

export interface Request {
  id: string;
  at: number;
  method: string;
  url: string;
  status: number | null;
  type: string;
  size: number;
  took_ms: number | null;
  failed: boolean;
  error: string;
  request_headers?: Record<string, string>;
  response_headers?: Record<string, string>;
}

export interface Captured {
  capture: boolean;
  capturing?: boolean;
  dropped?: number;
  entries?: ConsoleEntry[];
  requests?: Request[];
}

export interface Setting {
  key: string;
  value: string | null;
  source: string;
  set?: boolean;
  doc: string;
  editable: boolean;
  revision: string;
}

export interface Settings {
  sections: { name: string; settings: Setting[] }[];
}

/** A workspace as its agent reads it. */
export interface Current {
  workspace: string;
  browser: string | null;
  version: string | null;
  live: boolean;
  url: string | null;
  window: string | null;
  principal: { kind: string; username?: string | null } | null;
  site_data?: { sites: number; uri: string };
}
