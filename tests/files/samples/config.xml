<?xml version="1.0" encoding="utf-8"?>
<MzingaEngine>
  <!-- Kept by a merge. -->
  <GameAI>
    <MaxHelperThreads>None</MaxHelperThreads>
    <StartMetricWeights GameType="Base">
      <QueenBee.EnemyNeighborWeight>-8.5</QueenBee.EnemyNeighborWeight>
    </StartMetricWeights>
    <EndMetricWeights GameType="Base">
      <QueenBee.EnemyNeighborWeight>-9.25</QueenBee.EnemyNeighborWeight>
    </EndMetricWeights>
    <StartMetricWeights GameType="Base+LP">
      <Ladybug.IsCoveredWeight>-3</Ladybug.IsCoveredWeight>
    </StartMetricWeights>
    <EndMetricWeights GameType="Base+LP">
      <Ladybug.IsCoveredWeight>-1.5E+1</Ladybug.IsCoveredWeight>
    </EndMetricWeights>
  </GameAI>
</MzingaEngine>
