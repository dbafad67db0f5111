/**
 * Point-to-point calls: the rank's pml, its bound channels, and starting and completing requests.
 */
package org.jmca.runtime.request;
