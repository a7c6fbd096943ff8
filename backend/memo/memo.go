// Package memo holds values that are dear to make, for as long as they are being looked at.
package memo

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

const (
	cacheIdle  = 20 * time.Second
	cacheBytes = 768 << 20
	cacheItems = 256
)

// Cache holds bodies and their indexes while they are being looked at, and
// gives the memory back soon after. Its zero value is ready, and it is safe for concurrent use.
type Cache struct {
	mu    sync.Mutex
	items map[any]*cacheItem
}

type cacheItem struct {
	load   sync.Once
	value  any
	err    error
	bytes  int // under Cache.mu, like used
	used   time.Time
	expiry *time.Timer
}

// Get returns the value for a key, loading it once for all who ask.
func Get[T any](c *Cache, key any, load func() (value T, bytes int, err error)) (T, error) {
	item := c.touch(key)
	item.load.Do(func() {
		var bytes int
		item.value, bytes, item.err = load()
		if item.err != nil {
			c.drop(key)
			return
		}
		c.admit(item, bytes)
	})
	value, _ := item.value.(T)
	return value, item.err
}

func (c *Cache) touch(key any) *cacheItem {
	c.mu.Lock()
	defer c.mu.Unlock()
	item := c.items[key]
	if item == nil {
		if c.items == nil {
			c.items = map[any]*cacheItem{}
		}
		item = &cacheItem{expiry: time.AfterFunc(cacheIdle, func() { c.expire(key) })}
		c.items[key] = item
	}
	item.used = time.Now()
	item.expiry.Reset(cacheIdle)
	return item
}

// admit makes room for an item by dropping the least recently used.
func (c *Cache) admit(added *cacheItem, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	added.bytes = bytes
	for {
		total := 0
		var oldest any
		for key, item := range c.items {
			total += item.bytes
			if item != added && (oldest == nil || item.used.Before(c.items[oldest].used)) {
				oldest = key
			}
		}
		if oldest == nil || total <= cacheBytes && len(c.items) <= cacheItems {
			return
		}
		c.remove(oldest)
	}
}

func (c *Cache) drop(key any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remove(key)
}

// expire hands the freed memory to the system with the last item, since an idle
// program would keep it for minutes.
func (c *Cache) expire(key any) {
	c.mu.Lock()
	c.remove(key)
	idle := len(c.items) == 0
	c.mu.Unlock()
	if idle {
		runtime.GC() // what sync.Pool holds takes two collections
		debug.FreeOSMemory()
	}
}

// Clear forgets every value.
func (c *Cache) Clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key := range c.items {
		c.remove(key)
	}
}

func (c *Cache) remove(key any) {
	if item := c.items[key]; item != nil {
		item.expiry.Stop()
		delete(c.items, key)
	}
}
