package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
)

// Kind says what may be done about a failure.
type Kind int

// The kinds of failure.
const (
	// Refused would fail again.
	Refused Kind = iota
	// Passing may work if it is sent again.
	Passing
	// TooLong may work with a shorter conversation.
	TooLong
	// Unfit may work without pictures and reasoning.
	Unfit
)

// Failure has a text for the operator, which never holds the key.
type Failure struct {
	Kind Kind
	Text string
	// RetryAfter is the provider's advice, or 0.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Text }

var (
	// Providers give this no status or code of its own.
	tooLong  = regexp.MustCompile(`(?i)context.(length|window|size|limit)|(prompt|input)( is)? too long|too many (input )?tokens|maximum (context|prompt)|request.too.large`)
	noCredit = regexp.MustCompile(`insufficient_quota`)
	// Bedrock's throttling says "Too many tokens".
	throttled = regexp.MustCompile(`(?i)throttl|rate.limit|overloaded`)
)

func (c Client) failure(w *wire, err error) *Failure {
	said := string(w.refusal)
	if w.status == http.StatusOK {
		said = err.Error()
	}
	f := &Failure{Kind: Passing, RetryAfter: retryAfter(w.header)}
	switch status := w.status; {
	case errors.Is(err, errSilent):
		f.Text = "The model took too long to answer."
	case status == 0:
		f.Text = "The model's server could not be reached. Check that it is running, and its url in assistant.models."
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		// Some providers quote a part of the key.
		f.Kind, f.Text = Refused, fmt.Sprintf("The model's provider refused the credentials (HTTP %d). %s", status, c.credentialsAdvice())
	case status == http.StatusTooManyRequests && noCredit.MatchString(said):
		f.Kind, f.Text = Refused, "The account at the model's provider has no credit left."
	case status == http.StatusTooManyRequests, status == http.StatusOK && throttled.MatchString(said):
		f.Text = "The model's provider is limiting the rate of requests."
	case status == http.StatusRequestEntityTooLarge, tooLong.MatchString(said):
		f.Kind, f.Text = TooLong, "The conversation is too long for the model, even in short. Start a new chat, and check the model's context in assistant.models."
	case status == http.StatusOK:
		f.Text = "The model's reply was cut off."
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusConflict, status == http.StatusFailedDependency:
		f.Text = fmt.Sprintf("The model's provider failed (HTTP %d).", status)
	case status < 400:
		f.Kind, f.Text = Refused, "The model's server sent a redirect, which is not followed. Give its final address as url in assistant.models."
	case status == http.StatusNotFound:
		f.Kind, f.Text = Refused, "The model's server has no such model or address (HTTP 404). Check model and url in assistant.models; an OpenAI-compatible url usually ends in /v1."+c.quote(w.refusal)
	default:
		f.Kind, f.Text = Unfit, fmt.Sprintf("The model's provider refused the request (HTTP %d).%s", status, c.quote(w.refusal))
	}
	return f
}

func (c Client) credentialsAdvice() string {
	switch {
	case c.KeySecret != "":
		return "Check the key in the secret " + c.SecretName() + ", and that it may use this model."
	case c.Provider == settings.Bedrock:
		return "Check that the account has access to this model in Bedrock: for one sold through AWS Marketplace, an administrator must use it once first."
	}
	return "Put a key in a secret, and name that as key_secret in assistant.models."
}

// quote gives the message of an error's body, in any provider's shape.
func (c Client) quote(body []byte) string {
	var outer struct {
		Message string
		Error   json.RawMessage
	}
	var inner struct{ Message string }
	if json.Unmarshal(body, &outer) != nil {
		return ""
	}
	if json.Unmarshal(outer.Error, &inner) != nil {
		_ = json.Unmarshal(outer.Error, &inner.Message) // Ollama's is a text.
	}
	message := cmp.Or(inner.Message, outer.Message)
	if c.Key != "" {
		message = strings.ReplaceAll(message, c.Key, "[key]")
	}
	if message == "" {
		return ""
	}
	return " It said: " + fault.Quote(message)
}

func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 86400) * float64(time.Second))
	}
	if at, err := http.ParseTime(text); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
