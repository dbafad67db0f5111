/** How a rank that has a JVM to itself ends when something goes wrong. */
package org.jmca.runtime.ending;
