package store

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"modernc.org/sqlite"
)

// mostPrepared bounds the statements that a connection keeps, since filters make new ones without end.
const mostPrepared = 128

// openDatabase returns a pool whose connections keep their statements: compiling one costs more than
// running it. A sql.Stmt would not do, as it cannot be made while a transaction has the only connection.
func openDatabase(address string) (*sql.DB, error) {
	plain, err := sqlite.NewConnector(address)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector{plain}), nil
}

type connector struct{ driver.Connector }

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	plain, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &connection{plainConnection: plain.(plainConnection), idle: map[string]statement{}}, nil
}

type plainConnection interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// connection has one user at a time, as database/sql sees to.
type connection struct {
	plainConnection
	idle map[string]statement // by query; one whose rows are being read is not here
}

func (c *connection) take(ctx context.Context, query string) (statement, error) {
	if kept := c.idle[query]; kept != nil {
		delete(c.idle, query)
		return kept, nil
	}
	prepared, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	return prepared.(statement), nil
}

func (c *connection) keep(query string, used statement) {
	if c.idle[query] != nil || len(c.idle) == mostPrepared {
		c.dropStatements()
	}
	c.idle[query] = used
}

func (c *connection) dropStatements() {
	for _, kept := range c.idle {
		_ = kept.Close() // it can only repeat the error of its last run
	}
	clear(c.idle)
}

func (c *connection) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	prepared, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	defer c.keep(query, prepared)
	return prepared.ExecContext(ctx, args)
}

func (c *connection) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	prepared, err := c.take(ctx, query)
	if err != nil {
		return nil, err
	}
	rows, err := prepared.QueryContext(ctx, args)
	if err != nil {
		c.keep(query, prepared)
		return nil, err
	}
	return preparedRows{rows, func() { c.keep(query, prepared) }}, nil
}

func (c *connection) Close() error {
	c.dropStatements()
	return c.plainConnection.Close()
}

// preparedRows gives its statement back when it is closed.
type preparedRows struct {
	driver.Rows
	closed func()
}

func (r preparedRows) Close() error {
	defer r.closed()
	return r.Rows.Close()
}
