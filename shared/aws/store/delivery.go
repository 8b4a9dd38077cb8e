package store

import (
	"context"
	"time"
)

// Delivery is how far a finished run has come in reaching its webhook.
type Delivery struct {
	Header
	// Announced is set once the run's event is on the bus.
	Announced bool `json:"announced"`
	Attempts  int  `json:"attempts"`
	Delivered bool `json:"delivered"`
	// Problem is why the last attempt failed.
	Problem string `json:"problem"`
}

func deliveryItem(workspace, run string) item { return inWorkspace(workspace, "delivery#"+run) }

// Delivery is zero before a run's first attempt.
func (s *Store) Delivery(ctx context.Context, workspace, run string) (Delivery, error) {
	return unexpired[Delivery](ctx, s, deliveryItem(workspace, run))
}

// SetDelivery never takes a delivery back to fewer attempts.
func (s *Store) SetDelivery(ctx context.Context, workspace, run string, d Delivery, expires time.Time) error {
	return s.write(ctx, deliveryItem(workspace, run), change{
		set:  attrs{"v": format, "expires": expiry(expires), "announced": d.Announced, "attempts": d.Attempts, "delivered": d.Delivered, "problem": d.Problem},
		when: absent("attempts").Or(atMost("attempts", d.Attempts)),
	})
}
