package egress

import (
	"net/netip"
	"slices"

	"go4.org/netipx"
)

// Reachable reports whether an address is public, or private and among those
// allowed. It is the proxy's rule, for a function that connects by itself.
func Reachable(addr netip.Addr, allow []netip.Prefix) bool {
	addr = addr.WithZone("").Unmap()
	return addr.IsValid() && !slices.ContainsFunc(refused(allow), func(r netipx.IPRange) bool { return r.Contains(addr) })
}
