// A chat host for the tests. It draws the app in a sandbox under the specification's default
// policy, widened only by the origins that the app declares, and notes what the app asks.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

type HostContext = Parameters<AppBridge["setHostContext"]>[0];

const query = new URLSearchParams(location.search);
const heard: string[] = [];
const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };
const client = new Client({ name: "host", version: "1" }, { capabilities: { extensions } });
await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", location.href)));

const tool = (await client.listTools()).tools.find(({ name }) => name === "show");
const { resourceUri } = tool?._meta?.ui as { resourceUri: string };
const [page] = (await client.readResource({ uri: resourceUri })).contents as unknown as { text: string; _meta: { ui: { csp: { resourceDomains: string[] } } } }[];
const declared = page?._meta.ui.csp.resourceDomains.join(" ") ?? "";
const policy = `default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data: ${declared}; media-src 'self' data: ${declared}; connect-src 'none'`;

const frame = document.body.appendChild(document.createElement("iframe"));
frame.sandbox.add("allow-scripts");
frame.style.cssText = "width: 720px; border: 0";
const context = { theme: "light", displayMode: "inline", availableDisplayModes: ["inline", "fullscreen"] } satisfies HostContext;
const capabilities = { openLinks: {}, updateModelContext: { text: {} }, ...(query.has("bare") ? {} : { serverTools: {} }) };
const bridge = new AppBridge(null, { name: "host", version: "1" }, capabilities, { hostContext: context });
const note = (what: unknown) => Promise.resolve(heard.push(JSON.stringify(what))).then(() => ({}));
bridge.oncalltool = (request) => client.callTool(request);
bridge.onupdatemodelcontext = note;
bridge.onopenlink = note;
bridge.onrequestdisplaymode = ({ mode }) => Promise.resolve({ mode });
bridge.addEventListener("sizechange", ({ height }) => (frame.style.height = `${height ?? 0}px`));

async function show(uri: string): Promise<void> {
  await bridge.sendToolInput({ arguments: { uri } });
  await bridge.sendToolResult(await client.callTool({ name: "show", arguments: { uri } }));
}

bridge.addEventListener("initialized", () => {
  Object.assign(window, { show, heard, change: (changes: HostContext) => { bridge.setHostContext({ ...context, ...changes }); } });
});
if (frame.contentWindow) await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
frame.srcdoc = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">${page?.text ?? ""}`;
