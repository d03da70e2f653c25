import logging

from frontdesk_service.logs import Repeats


def test_only_the_kafka_clients_repeats_are_thinned():
    repeats = Repeats()

    def passed(name):
        records = (logging.makeLogRecord({"name": name, "created": at}) for at in (100, 101, 111))
        return [record.created for record in records if repeats.filter(record)]

    assert passed("aiokafka.consumer") == [100, 111]
    assert passed("frontdesk_messaging") == [100, 101, 111]
