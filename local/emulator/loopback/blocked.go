package loopback

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"sync"
)

// blocked are the unprivileged ports that the Fetch standard blocks and to which
// neither Chrome nor Firefox will connect. A server there that cannot defend itself
// is out of every page's reach.
var blocked = []int{1719, 1720, 1723, 2049, 3659, 4045, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6697, 10080}

// taken holds the blocked ports that were handed out, and may not be bound yet.
var taken sync.Map

// TakeBlockedPort finds a free port that browsers refuse. ReleasePort must follow.
func TakeBlockedPort() (int, error) {
	// At random, so that two servers seldom pick the same one at the same moment.
	for _, i := range rand.Perm(len(blocked)) {
		port := blocked[i]
		if _, held := taken.LoadOrStore(port, true); held {
			continue
		}
		if listener, err := listen(strconv.Itoa(port)); err == nil && listener.Close() == nil {
			return port, nil
		}
		ReleasePort(port)
	}
	return 0, errors.New("every port that browsers are barred from is in use, so this machine can run no more nodes")
}

// ReleasePort ends the hold on a blocked port.
func ReleasePort(port int) { taken.Delete(port) }
