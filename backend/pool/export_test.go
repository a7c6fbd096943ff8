package pool

// PeerCount returns how many servers the pool holds anything for.
func (p *Pool) PeerCount() int { return len(p.allPeers()) }
