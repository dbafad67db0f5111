/** The page of {@code jmca run --report}, made from what the ranks left in the job's folder. */
package org.jmca.cli.report;
