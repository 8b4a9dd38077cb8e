// Package lambda runs function programs as AWS Lambda does: under the Runtime
// API, one invocation a process, and frozen in between.
package lambda

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"selenium-flow/local/emulator/loopback"
)

// Lambda's limits, in bytes.
const (
	MaxEvent       = 6 << 20
	MaxStream      = 200 << 20
	MaxEnvironment = 4 << 10
)

const (
	defaultConcurrency = 64
	defaultIdleFor     = 5 * time.Minute
)

// Why an invocation was refused, or its response cut short.
var (
	ErrThrottled      = errors.New("the function's concurrency limit is reached")
	ErrEventTooLarge  = errors.New("the event is larger than Lambda's 6 MB")
	ErrStreamTooLarge = errors.New("the response is larger than Lambda's 200 MB")
	ErrTimedOut       = errors.New("the function timed out")
	errClosed         = errors.New("the emulator is stopping")
)

// Spec is one function.
type Spec struct {
	Name string
	// Program is the path of its bootstrap.
	Program  string
	Timeout  time.Duration
	MemoryMB int
	// Env is its configured environment, which Lambda limits. Nothing is inherited.
	Env map[string]string
	// AccessKeyID and SecretAccessKey stand for its role.
	AccessKeyID, SecretAccessKey string
}

// Config is what all functions share.
type Config struct {
	Region, Account string
	// Concurrency is the most processes that one function has. Zero means 64.
	Concurrency int
	// IdleFor is how long an unused process is kept. Zero means five minutes.
	IdleFor time.Duration
	// TempDir stands for Lambda's /tmp.
	TempDir string
	// Output takes what functions print, in one Write a line, from any goroutine.
	Output io.Writer
}

// Service runs a set of functions.
type Service struct {
	cfg       Config
	server    *loopback.Server
	functions map[string]*Function

	// instances holds each live process by the secret in its Runtime API address.
	instances sync.Map
}

// Start serves the Runtime API for the functions. It starts none of them.
func Start(cfg Config, specs []Spec) (*Service, error) {
	cfg.Concurrency = cmp.Or(cfg.Concurrency, defaultConcurrency)
	cfg.IdleFor = cmp.Or(cfg.IdleFor, defaultIdleFor)
	s := &Service{cfg: cfg, functions: map[string]*Function{}}
	for _, spec := range specs {
		size := 0
		for name, value := range spec.Env {
			size += len(name) + len(value)
		}
		if size > MaxEnvironment {
			return nil, fmt.Errorf("function %s has %d bytes of environment, and Lambda allows %d", spec.Name, size, MaxEnvironment)
		}
		s.functions[spec.Name] = &Function{service: s, spec: spec, timeout: spec.Timeout, all: map[*instance]struct{}{}}
	}
	var err error
	if s.server, err = loopback.Serve(s.runtimeAPI()); err != nil {
		return nil, err
	}
	return s, nil
}

// Function is the function of that name, or nil.
func (s *Service) Function(name string) *Function { return s.functions[name] }

// Addr is the Runtime API's host and port.
func (s *Service) Addr() string { return s.server.Addr }

// Close kills every process.
func (s *Service) Close() error {
	for _, f := range s.functions {
		f.close()
	}
	return s.server.Close()
}

// instance finds a live process by its secret, or returns nil.
func (s *Service) instance(secret string) *instance {
	found, _ := s.instances.Load(secret)
	in, _ := found.(*instance)
	if in != nil {
		<-in.started
	}
	return in
}
