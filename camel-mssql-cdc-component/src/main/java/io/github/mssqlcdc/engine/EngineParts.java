package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.checkpoint.Checkpointer;
import io.github.mssqlcdc.feed.FeedOptions;
import io.github.mssqlcdc.feed.Source;
import io.github.mssqlcdc.monitor.Readings;
import io.github.mssqlcdc.support.Clock;
import java.util.function.BiFunction;

/**
 * What an engine works with.
 *
 * @param threads makes a thread from its name and its work
 */
public record EngineParts(
        Source source,
        FeedOptions feed,
        ChangeSink sink,
        DeliveryOptions delivery,
        Checkpointer checkpointer,
        InFlight inFlight,
        Readings readings,
        Clock clock,
        BiFunction<String, Runnable, Thread> threads) {}
