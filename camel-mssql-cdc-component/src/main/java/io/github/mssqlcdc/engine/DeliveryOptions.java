package io.github.mssqlcdc.engine;

/**
 * What the endpoint asks of delivery.
 *
 * @param perPoll the most Exchanges that one poll starts
 * @param slowsWhenIdle whether quiet tables are looked at less often than at every poll
 */
public record DeliveryOptions(int concurrency, int perPoll, boolean slowsWhenIdle) {}
