from sqlalchemy import MetaData

from frontdesk_messaging.tables import add_messaging_tables

metadata = MetaData(schema="presentation")

add_messaging_tables(metadata)
