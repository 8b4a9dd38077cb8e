package run

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/wait"
	"selenium-flow/shared/wait/parallel"
)

const (
	// The record is written at each step, so it holds only small values, and so much of them in all.
	maxInline, maxAllInline = 1 << 10, 8 << 10
	objectsAtOnce           = 8
)

// kept is a value: in the record, or else in the object of that key.
type kept struct {
	JSON   json.RawMessage `json:"json,omitempty"`
	Object string          `json:"object,omitempty"`
}

func (x *execution) keep(ctx context.Context, value json.RawMessage) (kept, error) {
	inline := len(value)
	for _, f := range x.Frames {
		for id, result := range f.Results {
			inline += len(id) + len(result.JSON)
		}
	}
	if len(value) <= maxInline && inline <= maxAllInline {
		return kept{JSON: value}, nil
	}
	// The step has happened, so its result is worth keeping even if the run must stop.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait.PlusOutage(ctx, cleanUpWithin))
	defer cancel()
	key := x.objectKey("value-" + rand.Text())
	return kept{Object: key}, x.putObject(ctx, key, value)
}

var errExpired = fault.New(fault.Invalid, "What the run had stored has expired, so it cannot go on. Start a new run.")

func (s *Service) load(ctx context.Context, value kept) (loaded json.RawMessage, err error) {
	if value.Object == "" {
		return value.JSON, nil
	}
	if err = s.getObject(ctx, value.Object, &loaded); errors.Is(err, objects.ErrMissing) {
		err = errExpired.Because(err)
	}
	return loaded, err
}

// collected is the rows of a loop's rounds so far: in so many numbered objects, and then in Tail.
type collected struct {
	Name    string            `json:"name,omitempty"`
	Objects int               `json:"objects,omitempty"`
	Tail    []json.RawMessage `json:"tail,omitempty"`
	// Bytes is the size of them all, and InTail that of the last.
	Bytes  int `json:"bytes,omitempty"`
	InTail int `json:"in_tail,omitempty"`
}

func (r record) rowsKey(c collected, n int) string {
	return r.objectKey("rows-" + c.Name + "-" + strconv.Itoa(n))
}

// collect gives the rows with one more.
func (s *Service) collect(ctx context.Context, r record, c collected, rows ...json.RawMessage) (collected, error) {
	c.Tail = slices.Concat(c.Tail, rows)
	for _, row := range rows {
		c.Bytes, c.InTail = c.Bytes+len(row), c.InTail+len(row)
	}
	switch {
	case c.Bytes > flow.MaxData:
		return c, fault.New(fault.Invalid, "The rows that the loop collects pass the limit of %d MiB. Collect less, or split its list.", flow.MaxData>>20)
	case c.InTail <= maxAllInline/2:
		return c, nil
	case c.Name == "":
		c.Name = rand.Text()
	}
	err := s.putObject(ctx, r.rowsKey(c, c.Objects), c.Tail)
	c.Objects, c.Tail, c.InTail = c.Objects+1, nil, 0
	return c, err
}

func (s *Service) rowsOf(ctx context.Context, r record, c collected) ([]json.RawMessage, error) {
	keys := make([]string, c.Objects)
	for n := range keys {
		keys[n] = r.rowsKey(c, n)
	}
	parts, err := parallel.Map(objectsAtOnce, keys, func(key string) (rows []json.RawMessage, err error) {
		if err = s.getObject(ctx, key, &rows); errors.Is(err, objects.ErrMissing) {
			err = errExpired
		}
		return rows, err
	})
	return append(append([]json.RawMessage{}, slices.Concat(parts...)...), c.Tail...), err
}

// forLaterSteps is a tool's result without its picture, and without a link, which is made for one reader.
func forLaterSteps(result any) json.RawMessage {
	var fields, file registry.Arguments
	encoded, err := registry.Encode(result)
	if err != nil || json.Unmarshal(encoded, &fields) != nil || !fields.Has("image") && !fields.Has("file") {
		return encoded
	}
	if delete(fields, "image"); json.Unmarshal(fields["file"], &file) == nil {
		delete(file, "url")
		fields["file"], _ = registry.Encode(file) // It was read from JSON.
	}
	encoded, _ = registry.Encode(fields)
	return encoded
}
