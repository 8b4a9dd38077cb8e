package grid

// WaitsFor reports whether a request for a browser could only be served by ending the
// session: no slot is free for it, and the session's node could then run it.
func (s Status) WaitsFor(id, browser string, runsIn func(version string) bool) (waits bool) {
	for _, node := range s.Nodes {
		running, offered, free := 0, false, false
		for _, slot := range node.Slots {
			// The Grid gives a slot that names no version any.
			suits := slot.Browser == browser && (slot.Version == "" || runsIn(slot.Version))
			offered, free = offered || suits, free || suits && slot.Since == ""
			if slot.Since != "" {
				running++
			}
		}
		if node.Availability == "UP" && free && running < node.Most {
			return false
		}
		waits = waits || offered && node.Address == s.NodeOf(id)
	}
	return waits
}
