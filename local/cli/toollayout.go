package cli

// layout is what the tool table cannot say of a command: a short name, which arguments are words
// and not flags, and examples. A tool needs none: it is then a command of browser under its own
// name, whose words are its required arguments.
type layout struct {
	// path is the group and the name. The tool's own name is an alias.
	path    string
	aliases []string
	// short is the line in the group's help, if not the tool's title.
	short string
	// words are flags whose values may be given without the flag, in this order.
	words []string
	// verbs names an argument each of whose values is a command as well.
	verbs string
	// body is the field that has standard output to itself.
	body string
	// omit lists the fields that text leaves out, as url or files.url.
	omit []string
	// examples follow the command's path.
	examples []string
}

var (
	omitOfRun      = []string{"uri", "workspace", "trigger", "created_at", "started_at", "ended_at", "steps.tool", "steps.file.url", "steps.screenshot.url", "files.url"}
	omitOfSchedule = []string{"workspace", "saved_at", "revision"}
)

// toolLayouts is by the tool's name.
var toolLayouts = map[string]layout{
	"open_session": {path: "browser open", words: []string{"url"}, omit: []string{"settings", "version", "width", "height", "others.last_used", "others.uri"},
		examples: []string{"https://example.com", "https://example.com --browser firefox --session second"}},
	"end_browser":  {path: "browser close", aliases: []string{"end", "quit"}},
	"navigate":     {aliases: []string{"goto"}, words: []string{"url"}, verbs: "go", examples: []string{"https://example.com/orders"}},
	"read_page":    {path: "browser read", body: "content", examples: []string{"", "--find 'Order 1042'", "--css main > page.md", "--file ./report.pdf"}},
	"outline":      {aliases: []string{"snapshot"}, omit: []string{"count"}, examples: []string{"", "--text save"}},
	"extract":      {examples: []string{"--css h1 --field text"}},
	"extract_rows": {examples: []string{"--css table --next-text Next --filename orders.csv"}},
	"screenshot":   {words: []string{"out"}, omit: []string{"bytes"}, examples: []string{"", "page.png --full-page"}},
	"interact":     {words: []string{"action"}, verbs: "action", omit: []string{"action"}, examples: []string{"--text Save", "--role button --name Save", "--css canvas --at 120,80"}},
	"drag":         {examples: []string{"--text 'Card 1' --to-text Done", "--css .handle --by-x 120", "--css canvas --at 10,10 --path 90,10 --path 90,60"}},
	"fill_form": {path: "browser fill", words: []string{"fields"},
		examples: []string{"'Full name=Ada Lovelace' Country=France 'I agree=true' --submit-text Send", "'css:#user=ada' --secret Password=shop:password --submit"}},
	"write": {aliases: []string{"type"}, words: []string{"text"},
		examples: []string{"--label Email ada@example.com", "--label Password --secret shop:password --submit", "--label Notes - < notes.txt", "--label Labels bug urgent"}},
	"press_key":         {path: "browser press", omit: []string{"key"}, examples: []string{"Enter", "Control+a --label Notes"}},
	"upload_file":       {path: "browser upload", words: []string{"file"}, examples: []string{"--label Attachment ./report.pdf", "--css '#photo' workspace://files/me.png"}},
	"execute_script":    {path: "browser script", aliases: []string{"eval"}, body: "result", examples: []string{"'return document.title'", "- < count.js"}},
	"assert":            {omit: []string{"script"}, examples: []string{`'return document.title == "Done"' --wait-timeout 10`}},
	"frame":             {words: []string{"action"}, omit: []string{"action"}, examples: []string{"--css iframe", "default"}},
	"dialog":            {words: []string{"action", "text"}, omit: []string{"action"}, examples: []string{"accept", "send-text Ada"}},
	"resize":            {words: []string{"width", "height"}, examples: []string{"1024 768"}},
	"tab":               {aliases: []string{"tabs"}, words: []string{"action", "id"}, examples: []string{"", "open https://example.com", "switch t1"}},
	"print":             {aliases: []string{"pdf"}, words: []string{"out"}, omit: []string{"format"}, examples: []string{"invoice.pdf", "page.html"}},
	"wait_for_download": {aliases: []string{"download"}, words: []string{"name"}, examples: []string{"'*.csv' --out reports/"}},
	"network_body":      {body: "text", omit: []string{"id", "uri"}, examples: []string{"2.1"}},
	"list_resources":    {path: "browser resources", omit: []string{"resources.name", "resources.mime_type"}},
	"read_resource":     {path: "browser resource", body: "content", examples: []string{"workspace://current/tabs"}},

	"keep_file":      {path: "file keep", examples: []string{"session://downloads/report.csv"}},
	"request_upload": {path: "file request-upload", short: "Get a link that another program can upload to", examples: []string{"video.mp4"}},
	"save_flow": {path: "flow save", short: "Save a flow from the journal, or from JSON", words: []string{"name"},
		examples: []string{`new-issue --from-journal '{"from": 3, "parameters": {"title": "First title"}}'`, "home --steps - < steps.json"}},
	"delete_flow": {path: "flow delete", examples: []string{"daily-report"}},

	"run_flow":   {path: "run start", words: []string{"name"}, omit: omitOfRun, examples: []string{"daily-report --param day=2030-01-31", "daily-report --own-browser --no-wait --field run"}},
	"resume_run": {path: "run resume", omit: omitOfRun, examples: []string{"$RUN", "$RUN --failed-step skip"}},
	"get_run":    {path: "run wait", short: "Wait for a run to end", omit: omitOfRun, examples: []string{"$RUN", "$RUN --wait-timeout 60"}},
	"cancel_run": {path: "run cancel", omit: omitOfRun, examples: []string{"$RUN"}},

	"save_schedule": {path: "schedule save", words: []string{"name"}, omit: omitOfSchedule,
		examples: []string{"mornings --flow daily-report --when '0 8 * * MON-FRI' --timezone Europe/Berlin --param 'day=${run.date-1d}'"}},
	"run_schedule":    {path: "schedule run", omit: omitOfRun, examples: []string{"mornings"}},
	"delete_schedule": {path: "schedule delete", examples: []string{"mornings"}},

	"save_note": {path: "note save", words: []string{"name", "text"}, omit: []string{"uri"},
		examples: []string{"shop/invoices 'They are under Account, then Billing.' --sites shop.example.com", "shop/returns - < returns.md"}},
	"delete_note": {path: "note delete", examples: []string{"shop/invoices"}},
}

// resourceLayouts is by the resource's route. browser resource reads any other.
var resourceLayouts = map[string]layout{
	"/browser":              {path: "browser status", short: "Say whether a browser is open, and where", omit: []string{"named_by", "principal", "store", "guidance", "settings", "grid_timeout", "sessions.last_used", "sessions.uri"}},
	"/browser/journal":      {path: "browser journal", short: "List what was done in the session", omit: []string{"entries.at"}, examples: []string{"--last 20"}},
	"/browser/console":      {path: "browser console", short: "List the page's console messages", omit: []string{"entries.seq", "entries.at", "pages.at"}, examples: []string{"--level error"}},
	"/browser/network":      {path: "browser network", short: "List the page's requests", omit: []string{"requests.seq", "requests.at", "requests.status_text", "pages.at"}, examples: []string{"--filter failed"}},
	"/browser/network/{id}": {path: "browser request", short: "Show a request's headers", examples: []string{"2.1"}},
	"/secrets":              {path: "browser secrets", short: "List the secrets that can be typed", omit: []string{"secrets.source", "secrets.origins", "secrets.key_sources"}},
	"/flows":                {path: "flow list", short: "List the flows"},
	"/runs": {path: "run list", short: "List runs, newest first", examples: []string{"--flow daily-report --status failed"},
		omit: []string{"runs.uri", "runs.workspace", "runs.started_at", "runs.ended_at", "runs.steps_run", "runs.steps_total"}},
	"/runs/{run}": {path: "run get", short: "Show how a run stands", omit: omitOfRun, examples: []string{"$RUN"}},
	"/notes": {path: "note list", aliases: []string{"search"}, short: "List the notes, or search them", words: []string{"q"}, omit: []string{"notice", "notes.uri", "notes.revision"},
		examples: []string{"", "'monthly invoices'", "--site shop.example.com"}},
	"/notes/{name}":     {path: "note get", short: "Show a note", body: "text", omit: []string{"uri"}, examples: []string{"shop/invoices"}},
	"/schedules":        {path: "schedule list", short: "List the schedules", omit: []string{"schedules.workspace", "schedules.saved_at", "schedules.revision"}},
	"/schedules/{name}": {path: "schedule get", short: "Show a schedule", omit: omitOfSchedule, examples: []string{"mornings"}},
}
