package caller

import (
	"cmp"
	"regexp"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/names"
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

var ofOwnSession = regexp.MustCompile(`^(keep_file\(")?(?:workspace://(console|network|site-data)|session://(downloads))\b`)

// Elsewhere reports whether the call acts outside the session that the caller's plain URIs mean.
func (c Caller) Elsewhere() bool {
	return c.Run == "" && !c.Operator && c.Pin == "" && c.SessionName() != c.ownSession()
}

// Point makes a pointer at the caller's own session one at the call's.
func (c Caller) Point(pointer string) string {
	return ofOwnSession.ReplaceAllString(pointer, "${1}session://"+c.SessionName()+"/${2}${3}")
}
