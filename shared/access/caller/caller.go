// Package caller reads who is calling from a request, once, at the edge.
// Nothing further in looks at headers or queries.
package caller

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// Caller is everything that a request says about who sent it.
type Caller struct {
	// Workspace is empty for a caller that named none.
	Workspace string
	// NamedBy is "header", "query" or "key", and empty when Workspace is.
	NamedBy string
	// Pin is the one session that this caller may use; empty when it pinned none.
	Pin string
	// Session is the one that the call names; empty when it names none.
	Session string
	// OwnSession is the one that a call which names none acts in, once that has been
	// looked up. No request can set it.
	OwnSession string `json:",omitempty"`
	// Principal is nil with auth off.
	Principal *Principal
	// Grant is nil unless the caller's rights are those of a key.
	Grant *Grant
	// Client holds the browser settings in the caller's headers and query.
	Client options.Settings
	// ClientIgnored names those of them that were bad.
	ClientIgnored []string `json:"-"`
	// IdempotencyKey is the header of that name, or empty.
	IdempotencyKey string
	// Run is the id of the run that calls, if that has a browser of its own. No
	// request can set it.
	Run string
	// Profiles names those whose sign-ins its browser may hold, and which the files that it
	// saves therefore need. No request can set it.
	Profiles []string `json:"-"`
	// Operator is set by the admin API. No request to another surface can set it.
	Operator bool `json:"-"`
	// BaseURL is where this request reached the server. It is not stored with a run.
	BaseURL string `json:"-"`
}

// UnmarshalJSON reads a caller that was stored with a run.
func (c *Caller) UnmarshalJSON(stored []byte) error {
	type fields Caller
	err := json.Unmarshal(stored, (*fields)(c))
	c.Principal.Restore(c.Grant)
	return err
}

// BaseURL is a request's origin and stage.
func BaseURL(r *http.Request) string {
	scheme := "https"
	if r.Header.Get("X-Forwarded-Proto") == "http" {
		scheme = "http"
	}
	return scheme + "://" + r.Host + r.Header.Get("X-Forwarded-Prefix")
}

// Read returns the request's caller. Naming no workspace is not an error here,
// since such a caller may still list what the server offers; see Named.
func Read(r *http.Request, principal *Principal) (Caller, error) {
	if strings.TrimSpace(r.Header.Get("X-Session-Key")) != "" {
		// Its sender means a workspace by it, and would otherwise land in another.
		return Caller{}, fault.New(fault.Invalid, "The header X-Session-Key names no workspace. Send the name as Sf-Workspace instead.")
	}
	query := r.URL.Query()
	c := Caller{Principal: principal, IdempotencyKey: strings.TrimSpace(r.Header.Get("Idempotency-Key"))}
	c.Client, c.ClientIgnored = clientSettings(r.Header, query)

	c.BaseURL = BaseURL(r)
	inHeader := distinct(r.Header.Values("Sf-Workspace"))
	if len(inHeader) == 0 {
		inHeader = distinct(r.Header.Values("X-Workspace"))
	}
	workspace := nameValues{header: inHeader, query: distinct(query["workspace"])}
	pin := nameValues{header: distinct(r.Header.Values("Sf-Session")), query: distinct(query["session"])}

	var err error
	if c.Workspace, c.NamedBy, err = workspace.one("workspace", "Sf-Workspace", names.Workspace); err != nil {
		return Caller{}, err
	}
	if c.Pin, _, err = pin.one("session", "Sf-Session", names.Session); err != nil {
		return Caller{}, err
	}
	if principal != nil {
		c.Grant = principal.Grant
	}
	if c.Workspace == "" && c.Grant != nil && c.Grant.DefaultWorkspace != "" {
		c.Workspace, c.NamedBy = c.Grant.DefaultWorkspace, "key"
	}
	if err := c.Grant.AdmitWorkspace(c.Workspace); err != nil {
		return Caller{}, err
	}
	return c, nil
}

// ReadOperator is Read for the admin API, whose paths name the workspace.
func ReadOperator(r *http.Request, principal *Principal) (c Caller, err error) {
	c = Caller{Principal: principal, Operator: true, BaseURL: BaseURL(r), IdempotencyKey: strings.TrimSpace(r.Header.Get("Idempotency-Key"))}
	c.Session, _, err = nameValues{query: distinct(r.URL.Query()["session"])}.one("session", "Sf-Session", names.Session)
	return c, err
}

// Named refuses a caller that has no workspace.
func (c Caller) Named() error {
	if c.Workspace != "" {
		return nil
	}
	return fault.New(fault.Invalid,
		"This request names no workspace. Add ?workspace=<name> to the server's URL, or send the header Sf-Workspace: <name>. The name is yours to choose, and the same name finds the same browser again.")
}

// nameValues holds the distinct values that a request gave for one name.
type nameValues struct{ header, query []string }

// one returns the single name and where it stood, or nothing when there is none.
func (n nameValues) one(what, header string, check func(string) (string, error)) (name, place string, err error) {
	values, place := n.header, "header"
	if len(values) == 0 {
		values, place = n.query, "query"
	}
	switch {
	case len(values) == 0:
		return "", "", nil
	case len(n.header) > 0 && len(n.query) > 0:
		return "", "", fault.New(fault.Invalid,
			"This request names its %s twice, in a header and in the query. Keep either the %s header or ?%s=, not both.", what, header, what)
	case len(values) > 1:
		return "", "", fault.New(fault.Invalid,
			"This request names two different %ss in its %s. Send one name, as the %s header or as ?%s=.", what, place, header, what)
	}
	name, err = check(values[0])
	return name, place, err
}

// distinct returns the trimmed values without blanks and repeats.
func distinct(given []string) []string {
	values := slices.Clone(given)
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" })
}

// Option is a preference that a client states in a header or in the query.
type Option struct {
	Query string
	// Headers are the header's spellings, strongest first. Any beats the query.
	Headers []string
}

// Value returns the strongest value that is not blank, or "".
func (o Option) Value(r *http.Request) string {
	if values := o.values(r.Header, r.URL.Query()); len(values) > 0 {
		return values[0]
	}
	return ""
}

// values lists what the request gave, strongest first.
func (o Option) values(header http.Header, query url.Values) []string {
	var values []string
	for _, name := range o.Headers {
		values = append(values, distinct([]string{header.Get(name)})...)
	}
	return append(values, distinct([]string{query.Get(o.Query)})...)
}
