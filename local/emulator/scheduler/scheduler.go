// Package scheduler stands in for EventBridge Scheduler: it keeps schedules on
// disk, and hands each firing to its target.
package scheduler

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"selenium-flow/shared/flows/when"
)

// mostAtOnce bounds the firings of one schedule that are delivered after a long
// sleep. They are the latest ones.
const mostAtOnce = 10

var bucket = []byte("schedules")

// Config names the one group, role and target that there are.
type Config struct {
	File string
	// ARNPrefix and a schedule's name make its ARN.
	ARNPrefix           string
	Group, Role, Target string
}

// Scheduler is safe for concurrent use. Nothing fires until Tick is called.
type Scheduler struct {
	cfg Config
	db  *bbolt.DB

	mu        sync.Mutex
	schedules map[string]*schedule
	invoke    func(event []byte) error
}

// schedule is what is kept under a name.
type schedule struct {
	Request request
	// Done is the time up to which its firings have been delivered.
	Done time.Time

	rule when.Rule
	// due is its next firing, and zero if it has none.
	due time.Time
}

func (s *schedule) prepare() error {
	zone, err := when.Zone(s.Request.ScheduleExpressionTimezone)
	if err != nil {
		return err
	}
	if name := s.Request.ScheduleExpressionTimezone; name != "" && name != zone.String() {
		return errors.New("the time zone is not spelled as IANA spells it")
	}
	if s.rule, err = when.Parse(s.Request.ScheduleExpression, zone); err != nil {
		return err
	}
	s.rule.Start = time.Unix(int64(s.Request.StartDate), 0)
	s.doneUpTo(s.Done)
	return nil
}

func (s *schedule) doneUpTo(t time.Time) {
	s.Done, s.due = t, time.Time{}
	if next, found := s.rule.Next(t); found {
		s.due = next
	}
}

// Open reads the schedules that the file holds, and creates it if need be.
func Open(cfg Config) (*Scheduler, error) {
	db, err := bbolt.Open(cfg.File, 0o600, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", cfg.File, err)
	}
	s := &Scheduler{cfg: cfg, db: db, schedules: map[string]*schedule{}}
	err = db.Update(func(tx *bbolt.Tx) error {
		kept, err := tx.CreateBucketIfNotExists(bucket)
		if err != nil {
			return err
		}
		return kept.ForEach(func(name, value []byte) error {
			one := &schedule{}
			if err := json.Unmarshal(value, one); err != nil {
				return err
			}
			s.schedules[string(name)] = one
			return one.prepare()
		})
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("reading %s: %w", cfg.File, err), db.Close())
	}
	return s, nil
}

// Close releases the file.
func (s *Scheduler) Close() error { return s.db.Close() }

// DeliverTo sets how the target is invoked. invoke must not wait for it.
func (s *Scheduler) DeliverTo(invoke func(event []byte) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.invoke = invoke
}

// keep stores a schedule, or removes it if it is nil.
func (s *Scheduler) keep(name string, one *schedule) error {
	err := s.db.Update(func(tx *bbolt.Tx) error {
		if one == nil {
			return tx.Bucket(bucket).Delete([]byte(name))
		}
		value, err := json.Marshal(one)
		if err != nil {
			return err
		}
		return tx.Bucket(bucket).Put([]byte(name), value)
	})
	switch {
	case err != nil:
	case one == nil:
		delete(s.schedules, name)
	default:
		s.schedules[name] = one
	}
	return err
}

// Tick delivers what has come due. A firing whose time passed while the machine
// slept, or the server was off, comes late, with the time that it was meant for.
func (s *Scheduler) Tick(now time.Time) error {
	return s.each("", func(name string, one *schedule) error { return s.advance(name, one, now) })
}

// each visits the schedules whose input contains some text.
func (s *Scheduler) each(contains string, visit func(name string, one *schedule) error) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, one := range s.schedules {
		if strings.Contains(one.Request.Target.Input, contains) {
			err = errors.Join(err, visit(name, one))
		}
	}
	return err
}

// advance records a firing only after delivering it, so a crash repeats it.
func (s *Scheduler) advance(name string, one *schedule, to time.Time) error {
	var firings []time.Time
	for at, found := one.due, !one.due.IsZero(); found && !at.After(to); at, found = one.rule.Next(at) {
		firings = append(firings[max(0, len(firings)-mostAtOnce+1):], at)
	}
	if firings == nil {
		return nil
	}
	for _, at := range firings {
		if err := s.invoke(s.event(name, one, at)); err != nil {
			return err
		}
		one.doneUpTo(at)
	}
	if one.due.IsZero() && one.Request.ActionAfterCompletion == "DELETE" {
		return s.keep(name, nil)
	}
	return s.keep(name, one)
}

func (s *Scheduler) event(name string, one *schedule, at time.Time) []byte {
	return []byte(strings.NewReplacer(
		"<aws.scheduler.schedule-arn>", s.cfg.ARNPrefix+name,
		"<aws.scheduler.scheduled-time>", at.UTC().Format(time.RFC3339),
		"<aws.scheduler.execution-id>", rand.Text(),
		"<aws.scheduler.attempt-number>", "1",
	).Replace(one.Request.Target.Input))
}
