package caller

import (
	"cmp"
	"regexp"
	"strings"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// SessionName is the session that the call acts in. A run's is hidden: no name that a
// caller may choose holds a colon.
func (c Caller) SessionName() string {
	if c.Run != "" {
		return "run:" + c.Run
	}
	return cmp.Or(c.Pin, c.Session, c.ownSession())
}

func (c Caller) ownSession() string { return cmp.Or(c.OwnSession, c.Principal.Name()) }

// NamesSession reports whether the request, or its run, chose the session.
func (c Caller) NamesSession() bool { return c.Run != "" || c.Pin != "" || c.Session != "" }

// In returns the caller with the session named.
func (c Caller) In(session string) (_ Caller, err error) {
	if c.Session, err = names.Session(session); err != nil {
		return c, err
	}
	if c.Pin != "" && c.Pin != c.Session {
		return c, fault.New(fault.Invalid, "This connection is pinned to the session %s, by Sf-Session or ?session=. Leave the session out of the call.", c.Pin)
	}
	return c, nil
}

// CheckSession refuses a caller whose own name cannot be a session's, and that names no other.
func (c Caller) CheckSession() error {
	if _, err := names.Session(c.SessionName()); err != nil && c.Run == "" {
		return fault.New(fault.Invalid, "Your user name cannot be a session's name. Pass session, or send the header Sf-Session: <name>. %s", err)
	}
	return nil
}

// InOtherSession reports whether the call acts outside the session that the caller's plain URIs mean.
func (c Caller) InOtherSession() bool {
	return c.Run == "" && !c.Operator && c.Pin == "" && c.SessionName() != c.ownSession()
}

// URI is where the caller finds a resource of the call's session, given where it finds that of
// its own: workspace://console may become session://second/console.
func (c Caller) URI(own string) string {
	if !c.InOtherSession() {
		return own
	}
	_, path, _ := strings.Cut(own, "://")
	return "session://" + c.SessionName() + "/" + path
}

var workspaceResource = regexp.MustCompile(`^session://(current|files|site-data|console|network)(?:[/?]|$)`)

// CheckScheme refuses a URI that has one of the workspace's resources where a session's name belongs.
func CheckScheme(uri string) error {
	parts := workspaceResource.FindStringSubmatch(uri)
	switch {
	case parts == nil:
		return nil
	case strings.HasPrefix(uri+"/", "session://files/downloads/"):
		return fault.New(fault.Invalid, "The downloads are under session://downloads. Write that in place of session://files/downloads.")
	}
	return fault.New(fault.Invalid, "That is under workspace://. Write workspace://%[1]s in place of session://%[1]s.", parts[1])
}
