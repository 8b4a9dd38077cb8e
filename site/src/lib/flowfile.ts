// The parts of a flow that the server passes on as its author wrote them.

interface Property {
  type?: unknown;
  description?: unknown;
  default?: unknown;
  enum?: unknown;
}

export interface Parameters {
  properties?: Record<string, Property | null> | null;
  required?: unknown[] | null;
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
