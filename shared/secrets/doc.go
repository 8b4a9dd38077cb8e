// Package secrets holds where secrets are kept, where they may be typed, and how they are hidden.
package secrets
