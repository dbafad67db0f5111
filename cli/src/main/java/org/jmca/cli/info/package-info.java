/** {@code jmca info}: what an installation holds, in the formats of {@code ompi_info}. */
package org.jmca.cli.info;
