package egress

import (
	"net"
	"strconv"
)

// Browser returns what a node's stereotype carries so that the named browser,
// chrome or firefox, uses only the proxy: arguments for Chrome and preferences
// for Firefox. It panics if proxyHostPort is not a host and a port.
//
// Left alone, both go straight to loopback, and send QUIC and WebRTC over UDP,
// which no HTTP proxy carries.
func Browser(name, proxyHostPort string) (args []string, prefs map[string]any) {
	host, portText, _ := net.SplitHostPort(proxyHostPort)
	port, err := strconv.Atoi(portText)
	if err != nil {
		panic("egress: the proxy's address must be a host and a port, not " + proxyHostPort)
	}
	if name != "firefox" {
		return []string{
			"--proxy-server=http://" + proxyHostPort,
			"--proxy-bypass-list=<-loopback>",
			"--disable-quic",
			// The full browser reads the first, and the headless shell the second.
			"--webrtc-ip-handling-policy=disable_non_proxied_udp",
			"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
		}, nil
	}
	return nil, map[string]any{
		"network.proxy.type":                      1,
		"network.proxy.http":                      host,
		"network.proxy.http_port":                 port,
		"network.proxy.ssl":                       host,
		"network.proxy.ssl_port":                  port,
		"network.proxy.no_proxies_on":             "",
		"network.proxy.allow_hijacking_localhost": true,
		"network.proxy.failover_direct":           false,
		"network.proxy.allow_bypass":              false,
		"network.http.http3.enable":               false,
		"network.webtransport.enabled":            false,
		"network.trr.mode":                        5,
		"media.peerconnection.ice.proxy_only":     true,
	}
}
