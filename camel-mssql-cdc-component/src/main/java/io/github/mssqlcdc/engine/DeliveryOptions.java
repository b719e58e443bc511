package io.github.mssqlcdc.engine;

/**
 * What the endpoint asks of delivery.
 *
 * @param groupSize the most changes in a group
 * @param perPoll the most Exchanges that one poll starts
 */
public record DeliveryOptions(GroupBy groupBy, int groupSize, int concurrency, int perPoll, boolean slowsWhenIdle) {}
