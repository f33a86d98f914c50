status:
  verified: 已核验
  verified_text: 每个用例都有现行证据
  partial: 不完整
  partial_text: 部分用例缺失或失败
  historical: 历史值
  historical_text: 已发表的汇总值，没有逐视频证据
  mismatch: 不一致
  mismatch_text: 我们的证据与已发表数值不符
  missing: 缺失
  missing_text: 既无证据也无汇总值
  self_reported: 作者自报
  self_reported_text: 由作者评测，本站尚未复评
  earlier_revision: 旧版指标
  earlier_revision_text: 由该指标的旧版评出，尚未重新评测
board:
  intro: 分数范围为 0 到 100，越高越好。悬停、点按或聚焦任一单元格，即可查看它的依据。
  how: 名次如何得出
  search: 查找模型
  only_verified: 仅看已核验
  hide_reported: 隐藏作者自报
  download: 下载
  all_cases: 全部用例
  any: 全部
  columns: 维度
  rank: 名次
  unranked: 不参与排名
  model: 模型
  control: 对照
  overall: 总分
  overall_is: "总分是{metrics}的平均值；静止或起始画面与输入不符的视频计 0 分。"
  overall_is_historical: "总分是已发表的{metrics}的平均值。"
  left_out: "因所有行都没有而未计入：{metrics}。"
  stills_allowed: 本测试集允许静止视频，它们照常计分。
  parts: "含 {used}/{listed} 项指标"
  in_overall: 计入总分
  definition: 定义
  about: 了解{metric}
  digest: 引用这批结果时请注明数据摘要
  no_rows: 没有符合筛选条件的行。
  chart: 对比指标
  chart_note: 横线为 95% 置信区间。空心标记表示没有完整证据。
rank:
  exact: 在 {cases} 个用例上按总分排第 {rank} 名，与其他各行的差距都超出了噪声范围。
  range: 在 {cases} 个用例上按总分排第 {rank} 名；考虑噪声后，名次可能在第 {low} 到第 {high} 之间。
  historical: 不参与排名：其总分来自已发表的汇总值，而非逐视频证据。
  partial: 不参与排名：部分用例没有现行分数。
  missing: 不参与排名：没有总分。
  zeroed: 不参与排名：超过一半的视频静止，或起始画面与输入不符。
  short_partial: 证据不完整
  short_zeroed: 多数视频计 0 分
  rescore: 不参与排名：其证据缺少总分所需的分数。
  earlier_revision: 不参与排名：其总分依据的是旧版指标。
  copy: 不参与排名：其多数视频就是参考视频或其他模型的视频。
  elsewhere: 不参与排名：它在本筛选范围之外的用例上缺少现行分数。
note:
  to_rescore: "其视频需要重新评测以下指标：{metrics}。"
  loss: "扣 {points} 分：{reason}（{videos} 个视频中的 {count} 个）。"
  slight_loss: "扣分不足 0.01：{reason}（{videos} 个视频中的 {count} 个）。"
  low: "{metric}偏低"
  low_with_verdict: "{metric}，{verdict}"
  same_videos: "{videos} 个视频中有 {count} 个与 {other} 的文件完全相同。"
  references: "{videos} 个视频中有 {count} 个是参考视频的副本。"
  other_prompt: "{videos} 个视频中有 {count} 个生成于提示词修改之前。"
  shorter: 其视频时长为 {own} 秒，其他模型为 {others} 秒；视频越短，出错的机会越少。
  seeds: 每个用例取 {count} 个随机种子的平均值。
  seed_spread: 总分在不同随机种子之间的标准差为 {spread}。
guard_verdict:
  still:
    still: 画面静止
  first_frame:
    different: 起始画面与输入不符
tip:
  complete: "{expected} 个视频中有 {scored} 个具备现行证据。"
  partial: "{expected} 个视频中只有 {scored} 个有分数，此处是它们的平均值。"
  historical: 这是已发表的汇总值，没有与之对应的逐视频证据，无法在本站复算。
  progress: 我们自己的证据目前覆盖 {expected} 个视频中的 {scored} 个。
  gaps: "没有分数的用例：{gaps}。"
  gap: "{count} 个{reason}"
  bounds: 补齐其余用例后，最终结果会在 {low} 到 {high} 之间。
  interval: "95% 置信区间：{low} 至 {high}。"
  overall: 先对每个视频在各项总分指标上取平均，再对用例取平均。
  reported: 这些视频由作者自行评测。计算过程已核对，但本站尚未重新评测。
  mismatch: 已发表的数值为 {published}；签名相同的证据得出 {ours}。单元格显示的是我们的结果。
  agrees: 与签名相同的已发表数值 {published} 一致。
  not_comparable: 另有已发表的汇总值 {published}，但其签名不同或没有签名，两者不可比较。
  error_ref: "已发表的平均原始误差：{value}。"
  samples: 该汇总值涵盖 {count} 个用例。
  source: "来源：{source}。日期：{date}。"
  not_given: 未注明
  open_evidence: 查看证据
  open_source: 查看来源
  earlier_revision: 该数值由这项指标的旧版评出，在视频重新评测之前予以保留。
  zeroed: "{count} 个视频因静止或起始画面不符而计 0 分。"
missing:
  weights: 未评测：无法获取或读取权重 {weights}。在 benchmark.yml 中把 metrics.{metric}.weights 设为本地文件即可解决。
  no_evidence: 没有任何视频有分数，也没有已发表的汇总值。
  unpublished: 这一项没有已发表的汇总值，本站也未评测。
  error_ref: 已发表的只有平均原始误差。误差必须先逐视频换算再取平均，因此无法由它得出分数。
  no_overall: 没有总分，因为构成总分的指标在这里都没有数值。
  too_few_summaries: 没有总分，因为构成总分的数值只发表了一部分。
reason:
  no_video: 缺少视频
  unscored: 尚未评测
  undecodable: 无法读取
  truncated: 文件被截断
  too_short: 不足 2 帧
  too_large: 超出大小限制
  unpaired: 无法与参考视频逐帧配对
  case_file: 缺少可读的输入图或参考视频
  timeout: 评测超时
  crash: 评测进程崩溃
  changed: 评测期间文件被改动
  error: 评测出错
  too_few_seeds: 随机种子数少于测试集的要求
  other_prompt: 由作者自报，但提示词此后已被修改
