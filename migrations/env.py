"""Alembic's entry point. `migrations.schema.upgrade` hands it a connection that is already in a write."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
