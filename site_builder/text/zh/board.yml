status:
  verified: 已核验
  verified_text: 每个用例都由本站根据视频评测
  partial: 不完整
  partial_text: 部分用例缺失或失败
  historical: 历史值
  historical_text: 已发表的汇总值，没有逐视频证据
  mismatch: 不一致
  mismatch_text: 我们的证据与已发表数值不符
  missing: 缺失
  missing_text: 既未评测，也没有已发表的数值
  self_reported: 作者自报
  self_reported_text: 由作者评测，本站尚未重新评测
  earlier_revision: 旧版指标
  earlier_revision_text: 由该指标的旧版评出，尚未重新评测
board:
  intro: 分数范围为 0 到 100，越高越好。点击任一数字，即可追溯到具体视频。
  intro_mixed: 我们的分数范围为 0 到 100，越高越好；其他已发表的列保留各自的量程。点击任一数字即可追溯。
  how: 术语与评测方法
  search: 查找模型
  only_verified: 仅看已核验
  hide_reported: 隐藏作者自报
  download: 按当前显示下载：
  download_failed: 下载内容加载失败。再次点击按钮即可重试。
  whole_files: 全部表格和列（未筛选）：
  all_cases: 全部用例
  columns: 显示
  rank: 名次
  unranked: 不参与排名
  model: 模型
  control: 合成对照
  overall: 总分
  earlier_revisions: 参与排名的各行都由以下指标的同一个旧版评出：{metrics}。重新评测视频后，排名可能变化。
  left_out: 以下指标在所有行上都没有分数，未计入总分：{metrics}。
  stills_allowed: 本测试集允许静止视频，它们照常计分。
  in_overall: 计入总分
  definition: 定义
  about: 了解{metric}
  digest: 如需准确引用这批结果，请注明数据摘要：
  no_rows: 没有符合筛选条件的行。
  tables: 表格：
  versioned: "{title}（版本 {version}）"
  current: 现行版本
  other_version: 非现行版本
  rank_range: 可能范围
  interval: 95% 置信区间
  listed_mean: 各指标平均分
  penalty: 扣分
  credit: 系数
  notes: 备注
  as_score: 百分制分数
  controls_are: 这些行是对照，不是模型：它们是人工合成的视频，用来展示分数对已知缺陷有何反应。
  cases: 用例
  any_case: 全部（{count}）
  slice: "{tag}：{value}（{count}）"
  filtered: 仅含 {cases} 个用例中的 {count} 个：{tag}为“{value}”。
  export_command: 要从网站副本导出这张表，请运行
  history_not_filtered: 历史值是针对全部用例发表的，因此筛选时不予显示。
  rows_dropped: 以下各行没有其他数值，已隐藏：{models}。
  sorted_by_hidden: 各行按“{column}”排序，但该列当前未显示。
  show_column: 显示该列
  unknown_table: 本页没有此链接所指的表格，因此显示全部表格。请按标题选择。
  filter_failed: 筛选后的数据加载失败，表格显示的是全部用例。
  filter_unknown: 这张表没有该筛选条件，因此显示的是全部用例。
  retry: 重试
  caption: 各行按总分（各用例的平均值）排名。换一批用例，数值会有所不同：小字给出该行可能的名次范围，以及总分的 95% 置信区间。其余各列的最佳值以粗体显示。
  part_is: ：{metrics}。
  sources: 已发表数值的来源：
  cite: 用例数：{count}。其名称、提示词和文件的指纹：
  cite_version: 引用本表时请写 {suite}@{version}。用例数：{count}。其名称、提示词和文件的指纹：
  link_to_version: 本版本的链接
  not_in_overall: 不计入总分
  too_close: 没有哪一行明显领先：在这 {count} 个用例上，各行的差距都可能出于偶然。
  arrows: 带箭头的列使用各自的单位：↑ 表示越高越好，↓ 表示越低越好。
  undirected: 未注明越高还是越低越好的列：{metrics}。
  marks: 标记的含义
rank:
  exact: 在 {cases} 个用例上按总分排第 {rank} 名，与其他各行的差距都不是偶然。
  alone: 参与排名的只有这一行，没有可比较的对象。
  range: 在 {cases} 个用例上按总分排第 {rank} 名；考虑偶然性后，名次可能在第 {low} 到第 {high} 之间。
  historical: 不参与排名：其总分来自已发表的汇总值，而非逐视频证据。
  partial: 不参与排名：部分用例没有现行分数。
  missing: 不参与排名：没有总分。
  zeroed: 不参与排名：它在本测试集中超过一半的视频静止，或起始画面与输入不符。
  short_partial: 证据不完整
  short_zeroed: 多数视频计 0 分
  rescore: 不参与排名：其证据缺少总分所需的分数。
  earlier_revision: 不参与排名：其总分依据的是旧版指标。
  copy: 不参与排名：它在本测试集中的多数视频就是参考视频或其他模型的视频。
  elsewhere: 不参与排名：它在本筛选范围之外的用例上缺少现行分数。
  short_copy: 视频并非自己生成
  short_rescore: 需要重新评测
  short_earlier_revision: 需要重新评测
  short_elsewhere: 因筛选范围外的用例而不排名
note:
  to_rescore: "其视频需要重新评测以下指标：{metrics}。"
  penalty: "扣 {points} 分：{reason}（{videos} 个视频中的 {count} 个）。"
  slight_penalty: "扣分不足 0.01：{reason}（{videos} 个视频中的 {count} 个）。"
  low: "{metric}偏低"
  low_with_verdict: "{metric}，{verdict}"
  same_videos: "{videos} 个视频中有 {count} 个与 {other} 的文件完全相同。"
  references: "{videos} 个视频中有 {count} 个是参考视频的副本。"
  other_prompt: "{videos} 个视频中有 {count} 个生成于提示词修改之前。"
  shorter: 其视频时长为 {own} 秒，其他模型为 {others} 秒；视频越短，出错的机会越少。
  seeds: 每个用例取 {count} 个随机种子的平均值。
  seed_spread: 总分在不同随机种子之间的标准差为 {spread}。
tip:
  complete: "{expected} 个用例中有 {scored} 个具备可复算的分数。"
  partial: "{expected} 个用例中只有 {scored} 个有分数，此处是它们的平均值。"
  historical: 这是已发表的汇总值，没有与之对应的逐视频证据，无法在本站复算。
  progress: 我们自己的证据目前覆盖 {expected} 个用例中的 {scored} 个。
  gaps: "没有分数的用例：{gaps}。"
  gap: "{count} 个{reason}"
  bounds: 补齐其余用例后，最终分数会在 {low} 到 {high} 之间。
  interval: "95% 置信区间：{low} 至 {high}。"
  reported: 这些视频由作者自行评测。计算过程已核对，但本站尚未重新评测。
  mismatch: 已发表的数值为 {published}；签名相同的证据得出 {ours}。单元格显示的是我们的结果。
  agrees: 与签名相同的已发表数值 {published} 一致。
  not_comparable: 另有已发表的汇总值 {published}，但其签名不同或没有签名，两者不可比较。
  error_ref: "已发表的平均原始误差：{value}。"
  samples: 该汇总值涵盖 {count} 个用例。
  source: "来源：{source}。日期：{date}。"
  not_given: 未注明
  open_evidence: 查看视频与证据
  open_source: 查看来源
  earlier_revision: 该数值由这项指标的旧版评出，在视频重新评测之前予以保留。
  before_penalties: 若没有扣分，总分为 {value}。
  part: 总分的一个组成部分（扣分之前），由{metrics}构成，各项只在适用时计入。
  listed: 扣分之前的总分，即{metrics}的平均值。
  no_parts: 这一行没有基于逐视频证据的总分，因此无法分解。
  part_does_not_apply: 这一部分不适用于其中任何视频。
  metric_does_not_apply: 本指标不适用于其中任何视频。
  no_penalty: 没有视频被扣分。
  in_unit: "{value}（{unit}）"
  direction_higher: 平均值为 {value}，越高越好。
  direction_lower: 平均值为 {value}，越低越好。
  direction_unknown: 数值为 {value}。未注明越高还是越低越好。
  as_score: 换算成百分制分数为 {value}。
  score_only: 已发表的只有百分制分数，与本列的单位（{unit}）不同。
  seed_spread: 同一用例的不同随机种子之间，分数的标准差为 {spread}。
  evidence_file: 证据文件
  real_set_file: 真实视频的嵌入
  distance: 在 {network} 上，该模型的 {videos} 个视频与 {real} 个真实视频的距离为 {value}，越低越好。
missing:
  weights: 未评测：无法获取或读取权重 {weights}。在 benchmark.yml 中把 metrics.{metric}.weights 设为本地文件即可解决。
  no_real_set: 没有距离：部分真实视频缺失或无法嵌入。
  unequal_counts: 没有距离：它随视频数量而变，而该模型缺少部分视频。
  no_aggregate: 该指标对这组视频给不出数值，可能是视频太少。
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
  case_file: 缺少可读的输入图像或参考视频
  timeout: 评测超时
  crash: 评测进程崩溃
  changed: 评测期间文件被改动
  error: 评测出错
  too_few_seeds: 随机种子数少于测试集的要求
  other_prompt: 由作者自报，但提示词此后已被修改
flag:
  same_videos_as: 与其他模型有相同视频
  references: 含参考视频的副本
  other_prompt: 提示词已修改
  shorter: 视频明显更短
  in_some: "{reason}（{count}/{videos} 个视频）"
group:
  summary: 概要
  all: 全部指标
  parts: 总分的构成
  quality: 画质指标
  control: 可控性指标
  geometry: 几何指标
  other: 其他已发表指标
rule:
  product: 视频的总分等于基础分乘以系数，系数是 0 到 1 之间的惩罚因子。
  base: 基础分是画质、几何和可控性三部分的平均分，不适用的部分不计。
  credit: 要拿到满额系数，视频须从给定的输入开始，且运动的幅度、时长和方向都达到要求；没有要求时，保持少量持续的运动即可。不足之处显示为扣分。
  listed: 总分是本基准选定的以下指标的平均值：{metrics}。
  scene_persistence: 场景崩坏、跳变、淡去或闪烁会降低系数。
  prompt_credit: 仅由文本生成的视频若没有出现提示词所说的主体，会降低系数。
  geometric: 各项平均均为几何平均，因此一个严重缺陷不会被其他高分冲淡。
  floor: 在各部分之内，任何指标最低按 {floor:g} 分计。
  weight: 权重 {weight:g}
  range: 范围 {low:g} 至 {high:g}
  bracketed: （{notes}）
  listed_credits: 每个视频的平均值再乘以{metrics}。
  still: 静止的视频计 0 分。
  first_frame: 起始画面与输入不符的视频计 0 分。
  published: 总分由已发表的{metrics}算出。这些行没有逐视频证据，因此不参与排名。
  none: 目前没有任何一行有总分，因此没有排名。
  none_published: 这些是已发表的数值，没有逐视频证据；它们不足以算出总分，也不参与排名。
chart:
  compare: 逐项对比
  compare_note: 横线为 95% 置信区间（如有）。空心标记表示未经核验。
  crosses: 叉号表示该行不参与排名：其多数视频静止、是副本，或起始画面与输入不符。
  motion: 一致性与运动量
  motion_note: 几乎不动最容易保持一致，所以请比较运动量相近的行。右上角最难达到。
  time: 分数随时间的变化
  time_note: 每个点是该时刻有分数的各用例的平均值，越高越好。色带和竖线为 95% 置信区间。点击名称可隐藏对应的曲线；在上方查找某个模型，可单独查看它。
  score: "{title}（0–100）"
  motion_score: 运动量（0–100）
  changed_pixels: 运动量（发生变化的画面占比，%）
  second: 视频时间（秒）
  seconds_away: 返回前离开的时间（秒）
  point: "{second} 秒：{value}（{count} 个用例）"
  download: 下载 SVG
  empty: 当前显示的各行都没有这一项的数值。
  failed: 图表加载失败。
