/** The run count of a costly property test. For a long run: `ORCA_TEST_EFFORT=20 npm test`. */
export const runsOf = (usual) => usual * Number(process.env.ORCA_TEST_EFFORT ?? 1);
