package dynamo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
)

const maxExpressionBytes = 4 << 10

// request holds the fields, of any operation, that the rules look at.
type request struct {
	IndexName      string
	ConsistentRead bool
	RequestItems   map[string]json.RawMessage

	ConditionExpression, UpdateExpression, KeyConditionExpression string
	FilterExpression, ProjectionExpression                        string
}

// Serve answers one authenticated request, whose body has been read. It carries
// the request through even if the caller has gone, as AWS does. An error means
// that nothing has been written to w.
func (s *Server) Serve(w http.ResponseWriter, header http.Header, operation string, body []byte) error {
	if err := check(operation, body); err != nil {
		return err
	}
	forward, err := http.NewRequest(http.MethodPost, "http://dynalite/", bytes.NewReader(body))
	if err != nil {
		return err
	}
	forward.Header = header
	current := s.current.Load()
	answer, err := s.transport.RoundTrip(forward)
	if err != nil {
		return current.explain(err)
	}
	defer func() { _ = answer.Body.Close() }()
	maps.Copy(w.Header(), answer.Header)
	w.WriteHeader(answer.StatusCode)
	// Hiding ReadFrom keeps the head and a short body in one write.
	_, _ = io.Copy(struct{ io.Writer }{w}, answer.Body)
	return nil
}

// ValidationError is a request that breaks one of DynamoDB's rules, or ours.
type ValidationError string

func (e ValidationError) Error() string { return string(e) }

const errInconsistent = ValidationError("A read of the table must set ConsistentRead: on AWS it could otherwise miss the latest write")

func check(operation string, body []byte) error {
	var r request
	if err := json.Unmarshal(body, &r); err != nil {
		return ValidationError("The request is not a DynamoDB request: " + err.Error())
	}
	for _, expression := range []string{
		r.ConditionExpression, r.UpdateExpression, r.KeyConditionExpression, r.FilterExpression, r.ProjectionExpression,
	} {
		if len(expression) > maxExpressionBytes {
			return ValidationError(fmt.Sprintf("Expression size has exceeded the maximum allowed size of %d bytes", maxExpressionBytes))
		}
	}
	switch operation {
	case "GetItem", "Query", "Scan":
		if r.IndexName == "" && !r.ConsistentRead {
			return errInconsistent
		}
	case "BatchGetItem":
		for _, read := range r.RequestItems {
			if err := check("GetItem", read); err != nil {
				return err
			}
		}
	}
	return nil
}
