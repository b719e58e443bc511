/** Writes each table to a Kafka topic. */
@NullMarked
package io.github.mssqlcdc.kafka;

import org.jspecify.annotations.NullMarked;
