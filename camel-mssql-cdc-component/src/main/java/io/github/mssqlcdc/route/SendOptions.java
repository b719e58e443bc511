package io.github.mssqlcdc.route;

import io.github.mssqlcdc.format.Bodies;

/**
 * How an endpoint's changes are sent.
 *
 * @param grouped whether the body is a list of changes
 * @param inLanes whether the changes of different keys overtake each other
 * @param markers whether every snapshot has markers
 */
public record SendOptions(Bodies bodies, boolean grouped, boolean inLanes, boolean markers, boolean transacted) {}
