package library

import (
	"context"
	"sync"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
)

const (
	maxOffers = 10
	// maxOffered is how much of a description goes with an offer.
	maxOffered = 500
	// A save that was killed before it marked its library shows after trustFor.
	trustFor = time.Minute
	// maxCached is how many libraries a function remembers.
	maxCached = 64
)

// Offer is a flow that applies to a page.
type Offer struct {
	Name        string   `json:"name" scrub:"-"`
	URI         string   `json:"uri" scrub:"-"`
	Description string   `json:"description" scrub:"-"`
	Parameters  []string `json:"parameters" scrub:"-"`
	Required    []string `json:"required" scrub:"-"`
	Shared      bool     `json:"shared,omitempty"`
}

// placement has every flow of a library, since any own flow hides a shared one.
type placement struct {
	store.Library
	read  time.Time
	flows []placed
}

type placed struct {
	Offer
	scope flow.Scope
}

// placements remembers libraries by their marks, so that a new page costs two small reads.
type placements struct {
	mu sync.Mutex
	of map[string]placement
}

// Here lists the first ten flows that apply to a page: the workspace's own, then
// shared ones, each by name.
func (s *Service) Here(ctx context.Context, workspace, address string) ([]Offer, error) {
	page, ok := flow.PageOf(address)
	if !ok {
		return nil, nil
	}
	flows, _, err := s.seen(ctx, workspace)
	var offers []Offer
	for _, f := range flows {
		if len(offers) < maxOffers && f.scope.Applies(page) {
			offers = append(offers, f.Offer)
		}
	}
	return offers, err
}

// Census sums up the flows that a workspace sees.
type Census struct {
	Count int
	// Rev changes whenever one of them, or the config, does.
	Rev string
	// Tags counts the flows that have each.
	Tags map[string]int
}

// Census has its Rev even if the error is ErrBadConfig.
func (s *Service) Census(ctx context.Context, workspace string) (Census, error) {
	flows, rev, err := s.seen(ctx, workspace)
	c := Census{Count: len(flows), Rev: rev, Tags: map[string]int{}}
	for _, f := range flows {
		for _, tag := range f.scope.Tags {
			c.Tags[tag]++
		}
	}
	return c, err
}

// seen lists a workspace's own flows, and then the shared ones that it is offered.
func (s *Service) seen(ctx context.Context, workspace string) (flows []placed, rev string, err error) {
	libraries, err := fromEach(ctx, workspace, s.placed)
	if err != nil {
		return nil, "", err
	}
	rev = revisionOf([]byte(libraries[0].Mark + libraries[len(libraries)-1].Mark))
	config, err := storedConfig(libraries[0].Library)
	if err != nil {
		return nil, rev, err
	}
	taken := map[string]bool{}
	for _, library := range libraries {
		for _, f := range library.flows {
			if !taken[f.Name] && (!f.Shared || config.offers(f.scope.Tags)) {
				flows, taken[f.Name] = append(flows, f), true
			}
		}
	}
	return flows, rev, nil
}

func (s *Service) placed(ctx context.Context, library string) (placement, error) {
	stored, err := s.store.Library(ctx, library)
	if stored.Mark == "" {
		return placement{}, err
	}
	if known := s.placements.get(library); known.Mark == stored.Mark && time.Since(known.read) < trustFor {
		return known, nil
	}
	summaries, err := s.Summaries(ctx, library)
	if err != nil {
		return placement{}, err
	}
	fresh := placement{stored, time.Now(), make([]placed, len(summaries))}
	for i, f := range summaries {
		if fresh.flows[i] = (placed{Offer{Name: f.Name, Shared: f.Shared}, f.Scope}); f.Placed() {
			fresh.flows[i].Offer = Offer{
				Name: f.Name, URI: "flow://flows/" + f.Name, Description: fault.Clip(f.Description, maxOffered),
				Parameters: append([]string{}, f.Names...), Required: append([]string{}, f.Required...), Shared: f.Shared,
			}
		}
	}
	s.placements.put(library, fresh)
	return fresh, nil
}

func (p *placements) get(library string) placement {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.of[library]
}

func (p *placements) put(library string, next placement) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.of == nil || len(p.of) == maxCached {
		p.of = map[string]placement{}
	}
	p.of[library] = next
}
